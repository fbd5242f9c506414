"""A value's type is that of what the first card gives it, unless the server already has a value of that name."""

from collections.abc import Iterable
from contextlib import suppress

from graphs.document.command_rules import CommandRules
from graphs.document.formulas import names_in
from graphs.document.scope import Scope
from graphs.document.values import ITEM_TYPES, ValueType
from graphs.language.catalogue import Assignment, CardType, Trigger
from graphs.language.evaluating import WrongType, type_of
from graphs.language.facts import Types
from graphs.language.names import RESERVED, UnknownName, is_built_in, parts_of_name, stored_name


def types_in_scope(cards: Iterable[CardType], scope: Scope) -> Types:
    return infer_types(cards, {**dict.fromkeys(scope.variables, ValueType.TEXT), **scope.value_types}, scope.command)


def infer_types(cards: Iterable[CardType], declared: Types, command: CommandRules) -> Types:
    """Of the options, of what the triggers supply, and of the values."""
    types, waiting = {**declared, **{name: each.value_type for name, each in command.options.items()}}, []
    for card in cards:
        if isinstance(card, Trigger):
            types |= {name: each for name, each in card.supplied.items() if name not in command.options}
        waiting += [each for each in card.assignments() if each.name not in RESERVED]
    while waiting := [
        each for each in waiting if _key(each, types) not in types and not is_built_in(_key(each, types))
    ]:
        unsettled, count = {_key(each, types) for each in waiting}, len(types)
        for assignment in waiting:
            if _key(assignment, types) not in types and not _reads_any(assignment, unsettled - types.keys(), types):
                _settle(assignment, types)
        if len(types) == count:
            # They read themselves or each other, as "{member.points} + 1" does, or cannot be typed at all.
            _settle(waiting.pop(0), types)
    return types


def _key(assignment: Assignment, types: Types) -> str:
    return stored_name(assignment.name, types) or assignment.name


def _reads_any(assignment: Assignment, unsettled: set[str], types: Types) -> bool:
    """Its owner counts too, since `each.votes` may be a member's or a message's."""
    names = [*names_in(assignment.source), *filter(None, [assignment.name.rpartition(".")[0]])]
    try:
        parts = (part for name in names for part in parts_of_name(name, types))
        return any(part.stored_as in unsettled for part in parts)
    except UnknownName:
        return True


def _settle(assignment: Assignment, types: dict[str, ValueType]) -> None:
    """The first type that the value can have for the formula to give that same type."""
    key = _key(assignment, types)
    for supposed in [*ITEM_TYPES, *(each.as_list for each in ITEM_TYPES)]:
        with suppress(WrongType, UnknownName):
            if assignment.type_from(type_of(assignment.source, {**types, key: supposed})) == supposed:
                types[key] = supposed
                return
