"""What one card's message or form looks like in Discord, while the card may still be half filled in."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.utils import timezone

from graphs.cards.interactions import FormSubmitted, ShowForm
from graphs.cards.message_content import SendsNewMessage, WritesMessage
from graphs.cards.messages import EditMessage, Panel, Reply
from graphs.document.failures import RunFailed
from graphs.document.fields import BadValue, Field, is_blank
from graphs.document.graph import Card, Graph, Json
from graphs.document.message_fields import RecordField
from graphs.document.scope import Scope
from graphs.document.value_fields import ListField
from graphs.document.values import Mention, ValueType
from graphs.editor.mentions import names_mentioned
from graphs.editor.trial import Trial, make_up
from graphs.engine import runner
from graphs.engine.cleaning import runnable_part
from graphs.engine.exploration import preview_of
from graphs.engine.inference import types_in_scope
from graphs.language.catalogue import CardType, Trigger, card_types
from graphs.language.effects import Effect
from graphs.language.events import Situation
from graphs.language.facts import TYPES, Facts
from graphs.language.message_effects import SendsText
from graphs.language.names import look_up
from graphs.language.samples import SOMEONE_ELSE, TIME, Sample, example_options
from tomori.core.errors import Refused

NOT_FILLED_IN = "…"


def has_preview(card_type: type[CardType]) -> bool:
    return issubclass(card_type, WritesMessage | FormSubmitted | ShowForm)


def preview_card(card_id: str, graph: Graph, scope: Scope, trial: Trial) -> Json:
    card = graph.by_id.get(card_id)
    card_type = card_types().get(card.type) if card else None
    if card is None or card_type is None or not has_preview(card_type):
        return {"messages": [], "form": None, "names": {}}
    if not issubclass(card_type, WritesMessage):
        return {"messages": [], "form": _form_named(card.fields.get("name"), card, graph, scope), "names": {}}
    effects, facts = _effects_of(card, graph, scope, trial)
    parts = [each for each in effects if isinstance(each, SendsText) and not each.is_empty]
    if parts and card_type in (EditMessage, Panel):
        parts = [replace(parts[-1], text=parts[0].text)]
    bodies = [each.body() for each in parts]
    return {"messages": bodies, "form": None, "names": names_mentioned(bodies, facts)}


def _form_named(name: Any, card: Card, graph: Graph, scope: Scope) -> Json | None:
    forms = (each for each in (card, *graph.cards) if each.type == FormSubmitted.type)
    if (found := next((each for each in forms if each.fields.get("name") == name), None)) is None:
        return None
    fields = {"title": NOT_FILLED_IN, "questions": [], **_usable_parts(FormSubmitted.fields, found.fields, scope)}
    trigger = FormSubmitted(found.model_copy(update={"fields": fields}))
    return trigger.form("") if trigger.questions else None


def _usable_parts(fields: Mapping[str, Field[Any]], stored: Json, scope: Scope) -> Json:
    parts = {name: _usable(field, stored.get(name), scope) for name, field in fields.items()}
    return {name: part for name, part in parts.items() if not is_blank(part)}


def _usable(field: Field[Any], value: Any, scope: Scope) -> Any:
    """Cleaned, without the parts that are wrong, so that one mistake does not hide the rest."""
    if is_blank(value):
        return None
    if isinstance(field, ListField):
        rows = (_usable(field.item, each, scope) for each in (value if isinstance(value, list) else [value]))
        return [each for each in rows if each is not None][: field.most]
    if isinstance(field, RecordField) and isinstance(value, dict):
        required = {name: NOT_FILLED_IN for name, part in field.fields.items() if part.required}
        return required | _usable_parts(field.fields, value, scope)
    with suppress(BadValue):
        return field.clean(value, scope)
    return None


def _effects_of(card: Card, graph: Graph, scope: Scope, trial: Trial) -> tuple[list[Effect], Facts]:
    """A Reply stands in for the card: it writes with the same code, and needs no channel or earlier message."""
    shared = {name: field for name, field in Reply.fields.items() if hasattr(SendsNewMessage, name)}
    stand_in = Card(id=card.id, type=Reply.type, fields=_usable_parts(shared, card.fields, scope))
    before = graph.leading_to({card.id})
    sound = runnable_part(graph.with_parts((each for each in graph.cards if each is not card), ()), scope)
    ids = {card.id, *sound.by_id}
    links = (link for link in graph.links if link.to in before and link.source != card.id)
    graph = graph.with_parts([*sound.cards, stand_in], (each for each in links if {each.source, each.to} <= ids))
    cards = runner.compiled(graph).cards
    triggers = [each for each in cards if each in before and isinstance(cards[each], Trigger)]
    now = timezone.now().replace(microsecond=0)
    situation = Sample("", {**example_options(scope, now), TIME: now}, scope.curve).situation(scope, real=trial.real)
    if triggers and graph.in_order:
        trial = trial if trial.trigger in triggers else replace(trial, trigger=triggers[0])
        with suppress(Refused):
            situation = make_up(graph, scope, trial).situation
            preview = preview_of(graph, situation, scope)
            ran = next((each for each in preview.path if each.card == card.id and each.port), None)
            if ran:
                return list(ran.effects), preview.facts
            situation = situation.with_facts(preview.facts)
    situation = situation.with_facts(situation.facts.changing({TYPES: types_in_scope(cards.values(), scope)}))
    reply = Reply(stand_in)
    with suppress(RunFailed):
        return reply.effects(_with_examples(reply, situation, scope)), situation.facts
    return [], situation.facts


def _with_examples(reply: Reply, situation: Situation, scope: Scope) -> Situation:
    """For a card that the made-up event does not get to, so that nothing has set the names which it shows."""
    types = situation.facts[TYPES]
    roots = {name.partition(".")[0] for names in reply.names_read.values() for name in names} & types.keys()
    roles, channels = scope.snapshot.live_roles(), list(scope.channel_names)
    examples = {
        ValueType.MEMBER: SOMEONE_ELSE,
        ValueType.ROLE: Mention.of(ValueType.ROLE, roles[-1].pk) if roles else None,
        ValueType.CHANNEL: Mention.of(ValueType.CHANNEL, channels[0]) if channels else None,
    }
    values = {
        name: f"‹{name}›" if types[name] == ValueType.TEXT else examples[types[name]]
        for name in roots
        if types[name] in (ValueType.TEXT, *examples) and look_up(name, situation).value is None
    }
    if "text" in values and situation.event.text:
        values["text"] = situation.event.text
    return replace(situation, event=replace(situation.event, values={**situation.event.values, **values}))
