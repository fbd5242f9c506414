"""Help while a card is filled in: the names that it can use, and what its formula gives."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from graphs.cards.values import SetValue
from graphs.document.failures import RunFailed, failure_in_words
from graphs.document.fields import BadValue
from graphs.document.formulas import Formula, names_in, parse
from graphs.document.graph import Card, Graph, Json
from graphs.document.scope import Scope
from graphs.document.values import Typed, ValueType
from graphs.editor.trial import Trial, make_up
from graphs.engine.cleaning import runnable_part
from graphs.engine.exploration import preview_of
from graphs.engine.validation.names import Names
from graphs.language.catalogue import Trigger, card_types
from graphs.language.evaluating import WrongType, evaluate, type_of
from graphs.language.facts import TYPES
from graphs.language.functions import FUNCTIONS
from graphs.language.names import AFTER_A_DOT, BUILT_IN, RANK, RANK_HELP, SPEAKER, UnknownName, owner_for, type_of_name
from graphs.language.showing import as_text
from graphs.language.value_effects import ChangeValue
from tomori.core.errors import Refused
from tomori.core.text import Label, shorten

MAX_NAMES = 1000
TRIED = "tried_formula"


def names_at(card_id: str, graph: Graph, scope: Scope) -> Json:
    names = Names(graph, runnable_part(graph, scope), scope)
    triggers = names.triggers_before(card_id) or list(names.reach)
    roots = [root for each in triggers for root in names.supplied(card_id, each)] or [*BUILT_IN, *scope.variables]
    supplied = {name: about for each in triggers for name, about in each.supplies.items()}
    supplied |= {name: _("from “%(card)s”") % {"card": each.label} for each in triggers for name in each.own_names()}
    helps: dict[str, Label] = {**{name: part.help for name, part in BUILT_IN.items()}, **supplied, **scope.variables}
    # A trigger that is not filled in yet is not among the cards that gave `names.types`.
    types = {**{name: each for trigger in triggers for name, each in trigger.supplied.items()}, **names.types}
    found: list[Json] = []
    for root in dict.fromkeys(roots):
        if root in types or root in BUILT_IN:
            value_type = type_of_name(root, types)
            found.append(_entry(root, value_type, helps.get(root, ""), settable=root not in helps))
            is_owner = root == "server" or (root == SPEAKER and root not in names.types)
            found += _after(root, root if is_owner else owner_for(value_type), names)
    found.sort(key=lambda each: not (each["name"] in scope.variables and each["type"] == ValueType.MEMBER))
    functions = [{"usage": usage, "help": str(about)} for usage, about in FUNCTIONS.items()]
    stored = [_entry(name, value_type, settable=True) for name, value_type in names.types.items() if "." in name]
    return {"names": found[:MAX_NAMES], "stored": stored, "functions": functions}


def _entry(name: str, value_type: ValueType, about: Label = "", *, settable: bool = False) -> Json:
    return {"name": name, "type": value_type.value, "help": str(about) or value_type.label, "settable": settable}


def _after(name: str, owner: str, names: Names) -> Iterator[Json]:
    for stored, value_type in names.types.items():
        if stored.startswith(f"{owner}."):
            yield _entry(dotted := name + stored.removeprefix(owner), value_type, settable=True)
            if owner == ValueType.MEMBER and value_type == ValueType.NUMBER:
                yield _entry(f"{dotted}.{RANK}", value_type, RANK_HELP)
            parts = AFTER_A_DOT.get(owner_for(value_type), {})
            yield from (_entry(f"{dotted}.{word}", part.type, part.help) for word, part in parts.items())
    yield from (_entry(f"{name}.{word}", part.type, part.help) for word, part in AFTER_A_DOT.get(owner, {}).items())


def try_formula(text: str, card_id: str, graph: Graph, scope: Scope, trial: Trial) -> Json:
    names = Names(graph, runnable_part(graph, scope), scope)
    try:
        formula = parse(text := SetValue.to.clean(text, scope))
        if unknown := next((name for name in names_in(formula) if not _is_known(name, names)), None):
            raise BadValue("", _("Nothing fills {%(name)s}.") % {"name": unknown})
        value_type = type_of(formula, names.types)
        shown = _result(text, formula, card_id, names, trial)
    except (BadValue, WrongType) as error:
        return {"type": "", "result": "", "problem": str(error)}
    except RunFailed as error:
        problem = _("With the values of Test, this fails. %(reason)s") % {
            "reason": failure_in_words(error.code, error.details)
        }
        return {"type": "", "result": "", "problem": problem}
    empty = _("empty")
    result = value_type.label if shown is None else f"{shorten(shown, 200) or empty} ({value_type.label})"
    return {"type": value_type.value, "result": result, "problem": ""}


def _is_known(name: str, names: Names) -> bool:
    try:
        return bool(type_of_name(name, names.types))
    except UnknownName:
        return False


def _result(text: str, formula: Formula, card_id: str, names: Names, trial: Trial) -> str | None:
    """At the card if the event gets there, and otherwise at its start. None where no event can be made up."""
    scope = replace(names.scope, value_types={name: each for name, each in names.types.items() if "." in name})
    stand_in = Card(id=card_id, type=SetValue.type, fields={"value": TRIED, "to": text})
    cards = (stand_in if card.id == card_id and not _is_trigger(card) else card for card in names.graph.cards)
    graph = runnable_part(names.graph.with_parts(cards, names.graph.links), scope)
    before = names.graph.leading_to({card_id} & names.graph.by_id.keys())
    trigger = next((card.id for card in graph.cards if card.id in before and _is_trigger(card)), "")
    try:
        situation = make_up(
            graph, scope, replace(trial, trigger=trial.trigger if trial.trigger in before else trigger)
        ).situation
    except Refused:
        return None
    effects = (effect for ran in preview_of(graph, situation, scope).path for effect in ran.effects)
    result: Typed | None = next(
        (each.result for each in effects if isinstance(each, ChangeValue) and each.value == TRIED), None
    )
    situation = situation.with_facts(situation.facts.changing({TYPES: names.types}))
    return as_text((result or evaluate(formula, situation)).or_empty, situation.facts)


def _is_trigger(card: Card) -> bool:
    return card.type in card_types() and issubclass(card_types()[card.type], Trigger)
