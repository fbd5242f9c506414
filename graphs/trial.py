"""The Test button: one made-up event through the real runner. Nothing is stored or sent."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from graphs import runner
from graphs.catalogue import CardType, Condition, Trigger
from graphs.cleaning import runnable_part
from graphs.document import Graph, Json
from graphs.durations import DAY, LONGEST, MINUTE, DurationField, written
from graphs.effects import Effect
from graphs.exploration import first_sample
from graphs.fields import BadValue, BooleanField, Field, NumberField, TextField, is_blank
from graphs.models import Passage, SavedGraph
from graphs.narration import (
    deed_in_words,
    deeds_in,
    effect_in_words,
    listed,
    port_in_words,
    sample_in_words,
    stop_in_words,
)
from graphs.obstacles import why_not
from graphs.performing import facts_about
from graphs.samples import BOOSTER, CHANNEL, HAS_ROLE, ROLL, SECONDS_IN_SERVER, SECONDS_SINCE_PASSING, TEXT, Sample
from graphs.scope import Scope
from graphs.server_fields import ChannelField, RoleField
from tomori.errors import Refused
from tomori.servers.models import ServerMember


@dataclass(frozen=True)
class Person:
    """Someone to try the event as."""

    name: str
    traits: Mapping[str, Any]


def person_from(member: ServerMember, saved: SavedGraph) -> Person:
    now = timezone.now()
    passage = Passage.objects.filter(graph=saved, account_id=member.account_id).first()
    times = {f"{SECONDS_SINCE_PASSING}{card}": at for card, at in (passage.times() if passage else {}).items()}
    times[SECONDS_IN_SERVER] = member.joined_at or now
    return Person(
        member.name,
        {
            **facts_about(saved.server, member.account_id),
            **{trait: _rounded_down(int((now - at).total_seconds())) for trait, at in times.items()},
            **{f"{HAS_ROLE}{role_id}": True for role_id in member.role_ids},
            BOOSTER: member.boosting_since is not None,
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
    loaded = runner.loaded(graph)
    triggers = [card for card in loaded.cards.values() if isinstance(card, Trigger)]
    if not triggers:
        raise Refused(_("There is nothing to test yet. Add a trigger, and fill in its fields."))
    chosen = next((each for each in triggers if trigger in ("", each.id, each.type, each.event)), None)
    if chosen is None:
        known = ", ".join(dict.fromkeys(each.type for each in triggers))
        raise Refused(_("No trigger in this graph listens for that. It has: %(triggers)s.") % {"triggers": known})
    start = first_sample(chosen, scope)
    sample = Sample(start.kind, {**(person.traits if person else {}), **start.traits})
    ahead = graph.reached_from(each.id for each in loaded.triggers[chosen.event])
    traits = [*start.traits, *_asked([card for card in loaded.cards.values() if card.id in ahead])]
    inputs = {trait: _input_for(trait, sample, scope) for trait in traits if trait not in chosen.fixed}
    sample = sample.but({trait: _read(field, given[trait], scope) for trait, field in inputs.items() if trait in given})
    situation = sample.situation(scope, name=person.name) if person else sample.situation(scope)
    steps = runner.preview(graph, situation.event, situation.facts)
    deeds, is_command = deeds_in(steps), scope.kind == "command"
    effects = [effect for _seconds, effect in deeds]
    return {
        "trigger": chosen.id,
        "inputs": [
            {**field.describe(), "name": trait, "value": _shown(field, sample[trait])}
            for trait, field in inputs.items()
        ],
        "event": sample_in_words(
            sample, _asked([loaded.cards[step.card] for step in steps]), scope, who=person.name if person else ""
        ),
        "path": [_told(step, effects, graph, scope) for step in steps],
        "outcome": [deed_in_words(deed, scope, deeds) for deed in deeds],
        "fails": any(step.is_cut_off for step in steps)
        or any(why_not(effect, effects, scope.snapshot, is_command=is_command) for effect in effects),
        "left_out": [card.id for card in whole.cards if card.id not in graph.by_id],
    }


def simulate(
    graph: Graph, scope: Scope, *, trigger: str = "", given: Mapping[str, Any], person: Person | None = None
) -> str:
    """`try_event` in plain words. Beside placeholders such as "level", `given` may hold "booster", "roles" (a list of
    names), "channel", "time_in_server" (such as "3d") and "message". Raises `Refused`, saying what to change."""
    plain = {"booster": BOOSTER, "channel": CHANNEL, "time_in_server": SECONDS_IN_SERVER, "message": TEXT}
    traits = {**given, **{plain[name]: value for name, value in given.items() if name in plain and value is not None}}
    roles = given.get("roles") or []
    for role in roles if isinstance(roles, list) else [roles]:
        traits[f"{HAS_ROLE}{_read(RoleField(_('Role')), role, scope)}"] = True
    tried = try_event(graph, scope, trigger=trigger, given=traits, person=person)
    path = [f"- {step['text']} [{step['card']}]" for step in tried["path"]] or ["- " + _("No trigger matches.")]
    return "\n".join([f"{tried['event']}: {listed(tried['outcome'])}", *path])


def _asked(cards: list[CardType]) -> list[str]:
    return [trait for card in cards if isinstance(card, Condition) for trait in card.boundaries()]


def _input_for(trait: str, sample: Sample, scope: Scope) -> Field[Any]:
    about = trait.split(":", 2)[-1]
    if trait.startswith(HAS_ROLE):
        return BooleanField(_("Has %(role)s") % {"role": scope.snapshot.role_name(about)}, default=False)
    if trait.startswith(ROLL):
        return NumberField(_("Roll at %(card)s, out of 100") % {"card": about}, low=1, high=100, default=1)
    if trait.startswith(SECONDS_SINCE_PASSING):
        label = _("Time since their last yes at %(card)s") % {"card": about}
        return DurationField(label, required=False, help=_("Empty means never."))
    known: dict[str, Field[Any]] = {
        BOOSTER: BooleanField(_("Is a booster"), default=False),
        CHANNEL: ChannelField(_("Channel"), required=False),
        SECONDS_IN_SERVER: DurationField(_("Time in the server")),
        TEXT: TextField(_("Message"), max_length=4000, default=""),
    }
    label = {"level": _("Level"), "xp": _("XP")}.get(trait, f"{{{trait}}}")
    if type(sample[trait]) is int:
        return known.get(trait) or NumberField(label, low=0, high=2**53 - 1)
    if type(sample[trait]) is bool:
        return known.get(trait) or BooleanField(label, default=False)
    return known.get(trait) or TextField(label, max_length=2000, default="")


def _read(field: Field[Any], value: Any, scope: Scope) -> Any:
    try:
        return field.default if is_blank(value) and not field.required else field.load(field.clean(value, scope))
    except BadValue as error:
        raise Refused(f"{field.label}: {error}") from None


def _shown(field: Field[Any], value: Any) -> Any:
    if value is None or not isinstance(field, DurationField | ChannelField):
        return value
    return written(value) if isinstance(field, DurationField) else str(value)


def _told(step: runner.Step, effects: list[Effect], graph: Graph, scope: Scope) -> Json:
    result = port_in_words(step.port) or ", ".join(effect_in_words(each, effects, scope) for each in step.effects)
    if step.is_cut_off:
        result += ". " + _("The run stops here, after %(limit)d actions.") % {"limit": runner.MAX_ACTIONS_A_RUN}
    name = stop_in_words(graph.by_id[step.card], scope)
    return {"card": step.card, "port": step.port, "result": result, "text": f"{name} → {result}" if result else name}
