"""The Test button: one made-up event through the real runner. Nothing is stored or sent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.cards.interactions import Named
from graphs.cards.schedule import OnSchedule
from graphs.document.fields import ChoiceField, Field
from graphs.document.graph import Graph, Json
from graphs.document.schedules import next_time
from graphs.document.scope import Scope
from graphs.document.server_fields import RoleField
from graphs.editor.trial_chat import TesterInput, TrialChat, TriedEvent
from graphs.editor.trial_inputs import input_for, read_input, shown_input
from graphs.editor.trial_members import Person
from graphs.editor.trial_menus import CHOICE, FROM_THE_CHOICE, options_for, values_of_choice
from graphs.engine import runner
from graphs.engine.cleaning import runnable_part
from graphs.engine.exploration import first_sample, preview_of, traits_in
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
from graphs.engine.traits import Traits
from graphs.language import skipping
from graphs.language.catalogue import Branch, CardType, Loop, Trigger
from graphs.language.events import COMMAND_USED, Situation
from graphs.language.facts import MEMBER_COUNT as REAL_MEMBER_COUNT
from graphs.language.facts import FactReader
from graphs.language.samples import (
    BOOSTER,
    CHANNEL,
    HAS_ROLE,
    MADE_UP_MEMBER,
    MEMBER_COUNT,
    MEMBERS_FOUND,
    SECONDS_IN_SERVER,
    TEXT,
    TIME,
    Sample,
    example_options,
    owner_of,
)
from tomori.core.errors import Refused
from tomori.core.text import grouped

MAX_LINES = 200


@dataclass(frozen=True)
class Trial:
    """`trigger` is a card's id, a card type or a kind of event; by default, the graph's first trigger."""

    trigger: str = ""
    # Values for the form's inputs.
    given: Mapping[str, Any] = field(default_factory=dict)
    person: Person | None = None
    # Reads the server's own values, for someone who may see them.
    real: FactReader | None = None
    # What is then done with its messages.
    steps: Sequence[TesterInput] = ()


class MadeUp(NamedTuple):
    trigger: Trigger
    sample: Sample
    inputs: dict[str, Field[Any]]
    situation: Situation
    traits: Traits


def try_event(graph: Graph, scope: Scope, **details: Any) -> Json:
    """`details` are those of a `Trial`. The answer's `inputs` are the traits that this graph can ask about.

    Its `event`, `path` and `outcome` are those of the last step, if there are any.
    """
    trial = Trial(**details)
    whole, graph = graph, runnable_part(graph, scope)
    chosen, sample, inputs, situation, traits = make_up(graph, scope, trial)
    tried = {
        "trigger": chosen.id,
        "inputs": [
            {**field.describe(), "name": trait, "value": shown_input(field, sample[trait], scope)}
            for trait, field in inputs.items()
        ],
        "left_out": [card.id for card in whole.cards if card.id not in graph.by_id],
    }
    who, role_ids = trial.person.member.name if trial.person else "", situation.member.role_ids
    chat = TrialChat(graph, scope, situation, trial.person.member if trial.person else MADE_UP_MEMBER)
    if chosen.event == COMMAND_USED and (refusal := scope.command.refusal(role_ids, scope.snapshot.role_name)):
        event = sample_in_words(sample, _gate_traits(scope), scope, who=who)
        latest = TriedEvent(event, refusal=chat.refuse(refusal, situation.event))
    elif refusal := chat.run(situation.event).refusal:
        latest = TriedEvent(sample_in_words(sample, chosen.boundaries(), scope, who=who), refusal=refusal)
    else:
        # The chat stops at each wait, while the outcome tells what follows them too.
        preview, cards = preview_of(graph, situation, scope), runner.compiled(graph).cards
        deciding = [card for ran in preview.path if isinstance(card := cards[ran.card], Branch | Loop)]
        latest = TriedEvent(sample_in_words(sample, _asked(deciding, traits), scope, who=who), preview)
    for step in trial.steps:
        latest = chat.take(step) or latest
    roles = _roles_asked_after_presses(graph, traits)
    return tried | _event_in_words(latest, graph, scope) | {"chat": chat.as_json() | {"roles": roles}}


def _roles_asked_after_presses(graph: Graph, traits: Traits) -> list[str]:
    cards = runner.compiled(graph).cards
    ahead = graph.reached_from(card.id for card in cards.values() if isinstance(card, Named))
    asked = (trait for card in cards.values() if card.id in ahead for trait in traits.boundaries(card))
    roles = dict.fromkeys(trait.removeprefix(HAS_ROLE) for trait in asked if trait.startswith(HAS_ROLE))
    return [role for role in roles if role != "0"]


def _event_in_words(latest: TriedEvent, graph: Graph, scope: Scope) -> Json:
    if (preview := latest.preview) is None:
        outcome = _("is refused: “%(reason)s”") % {"reason": latest.refusal}
        return {"event": latest.event, "path": [], "outcome": [outcome], "fails": True}
    return {
        "event": latest.event,
        "path": [_told(ran, preview.skipped.get(ran.step, ""), graph, scope) for ran in preview.path[: 5 * MAX_LINES]],
        "outcome": _outcome(preview, scope),
        "fails": preview.is_cut_off or any(_fails(each, scope) for each in preview.effects),
    }


def make_up(graph: Graph, scope: Scope, trial: Trial) -> MadeUp:
    """Every card of the graph must be able to run."""
    trigger, traits = _chosen_trigger(graph, trial.trigger), traits_in(scope, graph)
    tested, now = trial.person.member if trial.person else MADE_UP_MEMBER, timezone.now().replace(microsecond=0)
    start = _start(trigger, scope, trial.person, now, now)
    offered = [trait for trait in _offered(trigger, graph, scope, traits) if trait not in trigger.fixed]
    inputs = {trait: input_for(trait, start, scope, traits.types, tested) for trait in offered}
    if options := options_for(trigger, graph, scope):
        choice = ChoiceField(_("Chosen option"), {each: each for each in options}, default=next(iter(options)))
        inputs = {CHOICE: choice} | {trait: each for trait, each in inputs.items() if trait not in FROM_THE_CHOICE}
    given = {
        trait: read_input(field, trial.given[trait], scope) for trait, field in inputs.items() if trait in trial.given
    }
    if options:
        label = str(given.get(CHOICE, choice.default))
        given |= values_of_choice([(options[label], label)])
    if trial.person and trial.real:
        given = {trait: None for trait in inputs if trait.startswith(MEMBERS_FOUND)} | given
    if isinstance(trigger, OnSchedule):
        given.setdefault(
            TIME, next_time(trigger.cron, ZoneInfo(trigger.timezone or scope.snapshot.server.timezone), now)
        )
    sample = _start(trigger, scope, trial.person, now, given.get(TIME, now)).but(given)
    if not sample.is_possible:
        message = _("Level %(level)d starts at %(xp)s XP on this server. Change the level or the XP.")
        raise Refused(message % {"level": sample["level"], "xp": grouped(scope.curve.xp_for(sample["level"]))})
    situation = sample.situation(scope, who=tested, real=trial.real)
    return MadeUp(trigger, sample.but(_real_values(inputs.keys() - given, situation)), inputs, situation, traits)


def _chosen_trigger(graph: Graph, wanted: str) -> Trigger:
    triggers = [card for card in runner.compiled(graph).cards.values() if isinstance(card, Trigger)]
    if not triggers:
        raise Refused(_("There is nothing to test yet. Add a trigger, and fill in its fields."))
    chosen = next((each for each in triggers if wanted in ("", each.id, each.type, each.event)), None)
    if chosen is None:
        known = ", ".join(dict.fromkeys(each.type for each in triggers))
        raise Refused(_("No trigger in this graph listens for that. It has: %(triggers)s.") % {"triggers": known})
    return chosen


def _start(trigger: Trigger, scope: Scope, person: Person | None, now: datetime, at: datetime) -> Sample:
    welcome = {f"{HAS_ROLE}{role}": True for role in scope.command.allowed_roles[:1]}
    member = person.traits_after(round((at - now).total_seconds())) if person else welcome
    options = example_options(scope, at) if trigger.event == COMMAND_USED else {}
    first = first_sample(trigger, scope)
    return Sample(first.kind, {**first.traits, **options, **trigger.traits_for(member), TIME: at}, scope.curve)


def _offered(trigger: Trigger, graph: Graph, scope: Scope, traits: Traits) -> list[str]:
    """The traits that can change what happens."""
    compiled = runner.compiled(graph)
    ahead = graph.reached_from(each.id for each in compiled.triggers[trigger.event])
    cards = [card for card in compiled.cards.values() if card.id in ahead]
    named = [trait for card in cards for trait in traits.named_by(card, in_text=True)]
    gate = _gate_traits(scope) if trigger.event == COMMAND_USED else []
    asked = [trait for card in cards if not isinstance(card, Trigger) for trait in traits.boundaries(card)]
    clock = [TIME] if any("." in trait for trait in named) or not trigger.has_member else []
    return [*first_sample(trigger, scope).traits, *gate, *asked, *named, *clock]


def _real_values(traits: Iterable[str], situation: Situation) -> dict[str, Any]:
    """For the form and the sentence. The run reads them for itself, with the times at which they expire."""
    facts, own = situation.facts, [trait for trait in traits if "." in trait and not owner_of(trait)[0]]
    stored = (trait for trait in own if trait.startswith(("member.", "server.")))
    return {each: facts[REAL_MEMBER_COUNT] if each == MEMBER_COUNT else facts.stored(each).value for each in stored}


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
    names), "channel", "time_in_server" (such as "3d"), "message" and "now". Raises `Refused`, saying what to change."""
    plain = {"booster": BOOSTER, "channel": CHANNEL, "time_in_server": SECONDS_IN_SERVER, "message": TEXT, "now": TIME}
    traits = {**given, **{plain[name]: value for name, value in given.items() if name in plain and value is not None}}
    roles = given.get("roles") or []
    for role in roles if isinstance(roles, list) else [roles]:
        traits[f"{HAS_ROLE}{read_input(RoleField(_('Role'), no_formula=True), role, scope)}"] = True
    tried = try_event(graph, scope, trigger=trigger, given=traits, person=person)
    path = [f"- {step['text']} [{step['card']}]" for step in tried["path"]] or ["- " + _("No trigger matches.")]
    return "\n".join([f"{tried['event']}: {listed(tried['outcome'])}", *path])


def _asked(cards: Iterable[CardType], traits: Traits) -> list[str]:
    return [trait for card in cards for trait in (*traits.boundaries(card), *traits.named_by(card))]


def _told(ran: runner.CardRun, skipped: str, graph: Graph, scope: Scope) -> Json:
    who = ran.who.name if ran.who else ""
    effects = (effect_in_words(each, "" if each.is_scratch else skipped, scope, who) for each in ran.effects)
    result, name = port_in_words(ran.port) or ", ".join(effects), stop_in_words(graph.by_id[ran.card], scope)
    text = f"{name} → {result}" if result else name
    return {"card": ran.card, "port": ran.port, "iteration": ran.iteration.key, "result": result, "text": text}
