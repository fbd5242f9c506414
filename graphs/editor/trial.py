"""The Test button: one made-up event through the real runner. Nothing is stored or sent."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.document.durations import DAY, LONGEST, MINUTE
from graphs.document.fields import Field
from graphs.document.graph import Graph, Json
from graphs.document.scope import REWARD_CARD, Scope
from graphs.document.server_fields import RoleField
from graphs.editor.trial_inputs import example_options, input_for, option_values, read_input, shown_input
from graphs.engine import runner
from graphs.engine.cleaning import runnable_part
from graphs.engine.exploration import first_sample, preview_of
from graphs.engine.narration import (
    effect_in_words,
    expected_in_words,
    listed,
    port_in_words,
    sample_in_words,
    stop_in_words,
)
from graphs.engine.obstacles import obstacle_to
from graphs.engine.preview import ExpectedEffect, Preview
from graphs.language import facts, skipping
from graphs.language.catalogue import CardType, Condition, Trigger
from graphs.language.samples import (
    ACCEPTS_DMS,
    BOOSTER,
    CHANNEL,
    HAS_ROLE,
    ROLE_SECONDS_LEFT,
    SECONDS_IN_SERVER,
    SECONDS_SINCE_PASSING,
    TEXT,
    Sample,
)
from graphs.models import SavedGraph
from graphs.runtime.anonymity import passed_times
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.versions import live_reward_version
from tomori.core.errors import Refused
from tomori.core.text import grouped
from tomori.discord.events import Member
from tomori.servers.configuration import configuration_of
from tomori.servers.models import ServerMember

MAX_LINES = 200


@dataclass(frozen=True)
class Person:
    """Someone to try the event as."""

    name: str
    traits: Mapping[str, Any]


def person_from(member: ServerMember, saved: SavedGraph) -> Person:
    configuration, now = configuration_of(saved.server_id), timezone.now()
    read = LiveFacts(configuration, Member.from_row(member), graph_id=saved.pk)
    passed = dict(read.passed_times)
    if saved.kind == SavedGraph.Kind.COMMAND and (rewards := configuration.get(live_reward_version)):
        passed |= {REWARD_CARD + card: at for card, at in passed_times(rewards.graph_id, member.account_id).items()}
    times = {f"{SECONDS_SINCE_PASSING}{card}": at for card, at in passed.items()}
    times[SECONDS_IN_SERVER] = member.joined_at or now
    return Person(
        member.name,
        {
            **{trait: _rounded_down(int((now - at).total_seconds())) for trait, at in times.items()},
            **{f"{HAS_ROLE}{role}": read(facts.HOLDS.of(role)) for role in (*member.role_ids, *read.role_changes)},
            **{
                f"{ROLE_SECONDS_LEFT}{role}": (until - now).total_seconds()
                for role, until in read.timers.items()
                if until
            },
            "level": read(facts.LEVEL),
            "xp": read(facts.XP),
            BOOSTER: member.boosting_since is not None,
            ACCEPTS_DMS: read(facts.ACCEPTS_DMS),
        },
    )


def _rounded_down(seconds: int) -> int:
    unit = DAY if seconds > 60 * DAY else MINUTE if seconds > 10 * MINUTE else 1
    return min(max(1, seconds - seconds % unit), LONGEST)


def try_event(
    graph: Graph, scope: Scope, *, trigger: str = "", given: Mapping[str, Any], person: Person | None = None
) -> Json:
    """`trigger` is a card's id, a card type or a kind of event; by default, the graph's first trigger.

    The answer's `inputs` are the traits that this graph can ask about, and `given` sets any of them.
    """
    whole, graph = graph, runnable_part(graph, scope)
    loaded = runner.compiled(graph)
    triggers = [card for card in loaded.cards.values() if isinstance(card, Trigger)]
    if not triggers:
        raise Refused(_("There is nothing to test yet. Add a trigger, and fill in its fields."))
    chosen = next((each for each in triggers if trigger in ("", each.id, each.type, each.event)), None)
    if chosen is None:
        known = ", ".join(dict.fromkeys(each.type for each in triggers))
        raise Refused(_("No trigger in this graph listens for that. It has: %(triggers)s.") % {"triggers": known})
    sample, inputs = _made_up(chosen, graph, scope, person)
    sample = sample.but(
        {trait: read_input(field, given[trait], scope) for trait, field in inputs.items() if trait in given}
    )
    if not sample.is_possible:
        message = _("Level %(level)d starts at %(xp)s XP on this server. Change the level or the XP.")
        raise Refused(message % {"level": sample["level"], "xp": grouped(scope.curve.xp_for(sample["level"]))})
    as_used = sample.but(option_values(sample, scope))
    situation = as_used.situation(scope, name=person.name) if person else as_used.situation(scope)
    tried = {
        "trigger": chosen.id,
        "inputs": [
            {**field.describe(), "name": trait, "value": shown_input(field, sample[trait])}
            for trait, field in inputs.items()
        ],
        "left_out": [card.id for card in whole.cards if card.id not in graph.by_id],
    }
    who = person.name if person else ""
    if refusal := scope.command.refusal(situation.member.role_ids, scope.snapshot.role_name):
        outcome = _("is refused: “%(reason)s”") % {"reason": refusal}
        event = sample_in_words(sample, _gate_traits(scope), scope, who=who)
        return tried | {"event": event, "path": [], "outcome": [outcome], "fails": True}
    preview = preview_of(graph, situation, scope)
    asked = _asked(card for ran in preview.path if isinstance(card := loaded.cards[ran.card], Condition))
    return tried | {
        "event": sample_in_words(sample, asked, scope, who=who),
        "path": [_told(ran, preview.skipped.get(ran.card, ""), graph, scope) for ran in preview.path],
        "outcome": _outcome(preview, scope),
        "fails": preview.is_cut_off or any(_fails(each, scope) for each in preview.effects),
    }


def _made_up(
    trigger: Trigger, graph: Graph, scope: Scope, person: Person | None
) -> tuple[Sample, dict[str, Field[Any]]]:
    """The event to start from, and the form for the traits that can change what happens."""
    start, compiled = first_sample(trigger, scope), runner.compiled(graph)
    welcome = {f"{HAS_ROLE}{role}": True for role in scope.command.allowed_roles[:1]}
    traits = {**start.traits, **example_options(scope), **trigger.traits_for(person.traits if person else welcome)}
    sample = Sample(start.kind, traits, scope.curve)
    ahead = graph.reached_from(each.id for each in compiled.triggers[trigger.event])
    asked = _asked(card for card in compiled.cards.values() if card.id in ahead and not isinstance(card, Trigger))
    offered = [*start.traits, *_gate_traits(scope), *asked]
    return sample, {trait: input_for(trait, sample, scope) for trait in offered if trait not in trigger.fixed}


def _gate_traits(scope: Scope) -> list[str]:
    return [f"{HAS_ROLE}{role}" for role in (*scope.command.allowed_roles, *scope.command.blocked_roles)]


def _outcome(preview: Preview, scope: Scope) -> list[str]:
    lines = [expected_in_words(each, scope) for each in preview.effects[:MAX_LINES]]
    if (left := len(preview.effects) - MAX_LINES) > 0:
        lines.append(ngettext("%(count)d more", "%(count)d more", left) % {"count": left})
    if preview.is_cut_off:
        message = _("It stops here: one run may have %(run)s actions, and one event %(event)s.")
        lines.append(message % {"run": runner.MAX_ACTIONS_A_RUN, "event": grouped(runner.MAX_ACTIONS_AN_EVENT)})
    return lines


def _fails(expected: ExpectedEffect, scope: Scope) -> bool:
    is_by_design = expected.skipped in ("", skipping.HELD_FOR_GOOD, skipping.OPTED_OUT)
    return not is_by_design or bool(obstacle_to(expected.effect, scope.snapshot))


def simulate(
    graph: Graph, scope: Scope, *, trigger: str = "", given: Mapping[str, Any], person: Person | None = None
) -> str:
    """`try_event` in plain words. Beside placeholders such as "level", `given` may hold "booster", "roles" (a list of
    names), "channel", "time_in_server" (such as "3d") and "message". Raises `Refused`, saying what to change."""
    plain = {"booster": BOOSTER, "channel": CHANNEL, "time_in_server": SECONDS_IN_SERVER, "message": TEXT}
    traits = {**given, **{plain[name]: value for name, value in given.items() if name in plain and value is not None}}
    roles = given.get("roles") or []
    for role in roles if isinstance(roles, list) else [roles]:
        traits[f"{HAS_ROLE}{read_input(RoleField(_('Role')), role, scope)}"] = True
    tried = try_event(graph, scope, trigger=trigger, given=traits, person=person)
    path = [f"- {step['text']} [{step['card']}]" for step in tried["path"]] or ["- " + _("No trigger matches.")]
    return "\n".join([f"{tried['event']}: {listed(tried['outcome'])}", *path])


def _asked(cards: Iterable[CardType]) -> list[str]:
    return [trait for card in cards for trait in card.boundaries()]


def _told(ran: runner.CardRun, skipped: str, graph: Graph, scope: Scope) -> Json:
    result = port_in_words(ran.port) or ", ".join(effect_in_words(each, skipped, scope) for each in ran.effects)
    name = stop_in_words(graph.by_id[ran.card], scope)
    return {"card": ran.card, "port": ran.port, "result": result, "text": f"{name} → {result}" if result else name}
