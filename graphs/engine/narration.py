"""Graphs, made-up events and what they lead to, in plain words."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.cards.branches import OTHER
from graphs.document.durations import in_words
from graphs.document.fields import is_blank
from graphs.document.graph import Card, Graph
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.values import Mention
from graphs.engine.obstacles import obstacle_to
from graphs.engine.preview import ExpectedEffect
from graphs.language.catalogue import Action, Loop, Trigger, card_types
from graphs.language.effects import Effect
from graphs.language.events import MESSAGE_SENT
from graphs.language.facts import SNAPSHOT, TIMEZONE, Facts
from graphs.language.samples import (
    BOOSTER,
    CHANNEL,
    HAS_ROLE,
    MADE_UP_MEMBER,
    MEMBERS_FOUND,
    NOW,
    OUTCOME,
    OWNED_VALUE,
    ROLL,
    SECONDS_IN_SERVER,
    SECONDS_SINCE_PASSING,
    TEXT,
    TIME,
    Sample,
    owner_of,
)
from graphs.language.showing import as_text, date_in_words
from graphs.language.skipping import reason_in_words
from graphs.language.supposing import SupposedFacts
from tomori.core.text import shorten

MAX_TRAITS_TOLD = 10


def trigger_for(kind: str) -> type[Trigger] | None:
    """One of the triggers that listen for this kind of event. They all tell it alike."""
    return next((each for each in card_types().values() if issubclass(each, Trigger) and each.event == kind), None)


def told_by_event(kind: str) -> set[str]:
    """The traits that its sentence holds, as "reaches level 25" holds the level."""
    trigger = trigger_for(kind)
    told = set(trigger.example if trigger else ()) - {SECONDS_IN_SERVER, "author", "count"}
    return told - {TEXT} if trigger and "text" in trigger.supplies and kind != MESSAGE_SENT else told


def port_in_words(port: str) -> str:
    return {"yes": _("yes"), "no": _("no"), "next": "", "each": _("each"), OTHER: _("other")}.get(port, port)


def card_in_words(card: Card, scope: Scope, *, limit: int = 60) -> str:
    """Such as "Give role: @Veteran (For: 7 days)"."""
    card_type = card_types().get(card.type)
    if card_type is None:
        return card.type
    filled = {name: field for name, field in card_type.fields.items() if not is_blank(card.fields.get(name))}
    name, details = str(card_type.label), []
    for place, (key, field) in enumerate(filled.items()):
        shown = shorten(field.show(card.fields[key], scope), limit)
        if place == 0 and field.required:
            name += f": {shown}"
        else:
            details.append(f"{field.label}: {shown}")
    return f"{name} ({', '.join(details)})" if details else name


def stop_in_words(card: Card, scope: Scope) -> str:
    """A card on a path. An action needs only its label, since what it did is told beside it."""
    card_type = card_types()[card.type]
    return str(card_type.label) if issubclass(card_type, Action | Loop) else card_in_words(card, scope)


def problem_in_words(problem: Problem, graph: Graph, scope: Scope) -> str:
    """For a place where the graph is not on screen, so that a card's id would say nothing."""
    card = graph.by_id.get(problem.card or "")
    if card is None or card.type not in card_types():
        return problem.message
    return _("On the card “%(card)s”: %(problem)s") % {"card": card_in_words(card, scope), "problem": problem.message}


def graph_in_words(graph: Graph, scope: Scope) -> str:
    """An outline, a line for each card under the one that leads to it. The graph need not be valid."""
    starts = [card.id for card in graph.cards if hasattr(card_types().get(card.type), "event")]
    lines, told = [], set[str]()
    waiting = [(card_id, "", 0) for card_id in reversed(starts)]
    while waiting:
        card_id, port, depth = waiting.pop()
        label = card_in_words(graph.by_id[card_id], scope, limit=200)
        leads = {"": _("When"), "yes": _("If yes"), "no": _("If no"), "next": _("Then"), "each": _("For each")}
        lead = leads.get(port) or _("If “%(port)s”") % {"port": port_in_words(port)}
        what = _("go to %(card)s") % {"card": card_id} if card_id in told else f"{label} [{card_id}]"
        lines.append(f"{'  ' * min(depth, 12)}- {lead} → {what}")
        if card_id not in told:
            told.add(card_id)
            waiting += [(link.to, link.port, depth + 1) for link in reversed(graph.links_from[card_id])]
    idle = (f"{card_in_words(card, scope)} [{card.id}]" for card in graph.cards if card.id not in told)
    lines += ["- " + _("Never runs: %(card)s") % {"card": card} for card in idle]
    return "\n".join(lines) or _("This graph has no cards.")


def event_in_words(kind: str, who: str, values: Mapping[str, Any]) -> str:
    trigger = trigger_for(kind)
    return trigger.narrate(who, values) if trigger else f"{who}: {kind}"


def sample_in_words(sample: Sample, asked: Iterable[str], scope: Scope, *, who: str = "") -> str:
    """ "A booster reaches level 25 (has @Regular)". Beyond the event, only the traits that were `asked` are told."""
    told = told_by_event(sample.kind)
    traits = [trait for trait in dict.fromkeys(asked) if trait not in told]
    if not who and BOOSTER in traits and sample[BOOSTER]:
        who = _("A booster")
        traits.remove(BOOSTER)
    named = (
        {"role": Mention(role.markup, scope.snapshot.role_name(role.id))}
        if isinstance(role := sample.traits.get("role"), Mention)
        else {}
    )
    sentence = event_in_words(sample.kind, who or _("A member"), {**sample.traits, **named})
    details = [trait_in_words(trait, sample[trait], scope) for trait in traits[-MAX_TRAITS_TOLD:]]
    details = ["…", *details] if len(traits) > MAX_TRAITS_TOLD else details
    return f"{sentence} ({', '.join(details)})" if details else sentence


def trait_in_words(trait: str, value: Any, scope: Scope) -> str:
    owner, theirs = owner_of(trait)
    if owner and not theirs.startswith("member."):
        return f"{{{owner}}}: {trait_in_words(theirs, value, scope)}"
    return _standing_in_words(trait, value, scope) or _value_in_words(trait, value, scope)


def _standing_in_words(trait: str, value: Any, scope: Scope) -> str:
    snapshot, about = scope.snapshot, trait.split(":", 2)[-1]
    if trait == BOOSTER:
        return _("a booster") if value else _("not a booster")
    if trait == CHANNEL:
        return _("in %(channel)s") % {"channel": snapshot.channel_name(value)} if value else _("in another channel")
    if trait == SECONDS_IN_SERVER:
        return _("%(time)s in the server") % {"time": in_words(value)}
    if trait.startswith(HAS_ROLE):
        return (_("has %(role)s") if value else _("without %(role)s")) % {"role": snapshot.role_name(about)}
    if trait.startswith(ROLL):
        return _("rolls %(roll)d of 100") % {"roll": value}
    if trait.startswith(SECONDS_SINCE_PASSING):
        return _("the first time") if value is None else _("again after %(time)s") % {"time": in_words(value)}
    if trait == "level":
        return _("at level %(level)s") % {"level": value}
    return ""


def _value_in_words(trait: str, value: Any, scope: Scope) -> str:
    zone, trait = scope.snapshot.server.zone, "text" if trait == TEXT else trait.removeprefix(OWNED_VALUE)
    if trait == TIME:
        return _("on %(date)s") % {"date": date_in_words(value, zone)}
    if trait.startswith(OUTCOME):
        return _("chance picks %(number)d") % {"number": value}
    if trait.startswith(MEMBERS_FOUND):
        found = ngettext("%(count)d member is found", "%(count)d members are found", value or 0) % {"count": value or 0}
        return _("with the real members") if value is None else found
    if value is None and trait not in scope.variables:
        return _("{%(name)s} is not set") % {"name": trait}
    text = as_text(value, Facts(SupposedFacts(MADE_UP_MEMBER, {SNAPSHOT: scope.snapshot, TIMEZONE: zone}), NOW))
    return _("{%(name)s} is “%(value)s”") % {"name": trait, "value": shorten(text, 200)}


def about_in_words(effect: Effect, who: str, scope: Scope) -> str:
    """`who` is the name of the member whom it is about, where that is not the event's member."""
    what = effect.describe(scope.snapshot)
    return f"{who}: {what}" if who and what else what


def effect_in_words(effect: Effect, skipped: str, scope: Scope, who: str = "") -> str:
    what = about_in_words(effect, who, scope)
    if not (what and (cause := obstacle_to(effect, scope.snapshot) or reason_in_words(skipped))):
        return what
    return _("not done: %(effect)s. %(cause)s") % {"effect": what, "cause": cause}


def expected_in_words(expected: ExpectedEffect, scope: Scope) -> str:
    what = effect_in_words(expected.effect, expected.skipped, scope, expected.who)
    if expected.at_level:
        what = _("on reaching level %(level)d, %(effect)s") % {"level": expected.at_level, "effect": what}
    if expected.after_seconds:
        what = _("%(time)s later, %(effect)s") % {"time": in_words(expected.after_seconds), "effect": what}
    return what


def listed(phrases: Iterable[str]) -> str:
    return ", ".join(phrases) or _("nothing")
