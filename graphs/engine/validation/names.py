"""Whether each name that a card uses is known where the card stands, and has the type that the card needs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from django.utils.translation import gettext as _

from graphs.cards.loops import POSITION
from graphs.cards.values import never_set
from graphs.document.formulas import Formula
from graphs.document.graph import Graph
from graphs.document.problems import Problem, blocking
from graphs.document.scope import Scope
from graphs.document.value_fields import EVENTS_MEMBER, ListField
from graphs.document.values import MAX_VALUES_A_SERVER, ValueType
from graphs.engine import runner
from graphs.engine.inference import types_in_scope
from graphs.language.catalogue import Assignment, CardType, Loop, Trigger, card_types
from graphs.language.evaluating import WrongType, type_of
from graphs.language.events import COMMAND_USED
from graphs.language.facts import Types
from graphs.language.names import (
    BUILT_IN,
    OF_THE_MEMBER,
    RESERVED,
    UnknownName,
    is_built_in,
    parts_of_name,
    stored_name,
    type_of_name,
)


@dataclass
class Names:
    """`sound` is the part of the graph that can run. A faulty card still leads to those after it."""

    graph: Graph
    sound: Graph
    scope: Scope

    @cached_property
    def cards(self) -> dict[str, CardType]:
        return runner.compiled(self.sound).cards

    @cached_property
    def types(self) -> Types:
        return types_in_scope(self.cards.values(), self.scope)

    @cached_property
    def reach(self) -> dict[Trigger, set[str]]:
        """One trigger stands for all that supply the same names. A faulty one supplies those of its type."""
        starts: dict[object, tuple[Trigger, list[str]]] = {}
        for stored in self.graph.cards:
            if issubclass(card_type := card_types().get(stored.type, CardType), Trigger):
                trigger = self.cards.get(stored.id) or card_type(stored.model_copy(update={"fields": {}}))
                assert isinstance(trigger, Trigger)
                starts.setdefault((card_type, *trigger.supplied), (trigger, []))[1].append(stored.id)
        return {trigger: self.graph.reached_from(ids) for trigger, ids in starts.values()}

    @cached_property
    def scratch(self) -> dict[Trigger, list[str]]:
        """What the cards after each kind of trigger set for the run."""
        setters = [card for card in self.cards.values() if not isinstance(card, Loop)]
        return {
            kind: [
                each.name
                for card in setters
                if card.id in reached
                for each in card.assignments()
                if "." not in each.name
            ]
            for kind, reached in self.reach.items()
        }

    @cached_property
    def of_loops(self) -> dict[str, list[str]]:
        """By card, the names that the loops around it give."""
        names: dict[str, list[str]] = {}
        for loop in (card for card in self.cards.values() if isinstance(card, Loop)):
            for card_id in self.graph.reached_from(
                link.to for link in self.graph.links_from[loop.id] if link.port == "each"
            ):
                names.setdefault(card_id, []).extend(each.name for each in loop.assignments())
        return names

    def triggers_before(self, card_id: str) -> list[Trigger]:
        return [kind for kind, reached in self.reach.items() if card_id in reached]

    def supplied(self, card_id: str, trigger: Trigger) -> list[str]:
        """The names with no dot that this card can use after this trigger."""
        has = {"channel": trigger.has_channel, "message": trigger.has_message} | dict.fromkeys(
            OF_THE_MEMBER, trigger.has_member
        )
        built_in = [
            name for name in BUILT_IN if has.get(name, True) and (name in RESERVED or name not in self.scope.variables)
        ]
        options = self.scope.variables if trigger.event == COMMAND_USED else ()
        return list(
            dict.fromkeys(
                [*built_in, *trigger.supplied, *options, *self.of_loops.get(card_id, ()), *self.scratch[trigger]]
            )
        )


def name_problems(graph: Graph, sound: Graph, scope: Scope) -> Iterator[Problem]:
    names = Names(graph, sound, scope)
    for card in names.cards.values():
        found = [*_unknown_names(card, names), *_clashing_names(card, names)]
        if names.triggers_before(card.id) and not blocking(found):
            found += _type_problems(card, names)
        yield from (replace(each, card=card.id) for each in dict.fromkeys(found))
    if len(new := [name for name in names.types if "." in name]) > max(MAX_VALUES_A_SERVER, len(scope.value_types)):
        message = _(
            "A server may have at most %(limit)d stored values, and this makes %(count)d. Delete some under Values."
        )
        yield Problem("too_many_values", message % {"limit": MAX_VALUES_A_SERVER, "count": len(new)})


def _unknown_names(card: CardType, names: Names) -> Iterator[Problem]:
    for trigger in names.triggers_before(card.id):
        supplied = names.supplied(card.id, trigger) if card.names_read else []
        if card.subject == EVENTS_MEMBER and "who" in card.fields and not trigger.has_member:
            yield _no_member(trigger, "who")
        for field, used in card.names_read.items():
            unknown = next((name for name in used if name.partition(".")[0] not in supplied), None)
            if unknown and unknown.partition(".")[0] in OF_THE_MEMBER:
                yield _no_member(trigger, field)
            elif unknown:
                message = _("“%(trigger)s” does not supply {%(name)s}, and no card sets it. You can use: %(names)s.")
                listed = " ".join(f"{{{each}}}" for each in supplied)
                yield Problem(
                    "unknown_placeholder",
                    message % {"trigger": trigger.label, "name": unknown, "names": listed},
                    field=field,
                )


def _clashing_names(card: CardType, names: Names) -> Iterator[Problem]:
    """A name has one type in a graph. It matters only where a card after this trigger reads it."""
    if isinstance(card, Trigger) and (
        others := {name for name, each in card.supplied.items() if names.types[name] != each}
    ):
        for name in sorted(others & runner.compiled(names.sound).names_after([card.id])):
            message = _(
                "This supplies {%(name)s}, and so does an option or a question of another type. Rename that one."
            )
            yield Problem("name_taken", message % {"name": name})


def _no_member(trigger: Trigger, field: str) -> Problem:
    message = _("“%(trigger)s” is about no member. Pick some with “For each”, and use the name that it gives them.")
    return Problem("no_member", message % {"trigger": trigger.label}, field=field)


def _type_problems(card: CardType, names: Names) -> list[Problem]:
    types = names.types
    found = [problem for each in card.assignments() for problem in _taken_name(each, card, names)]
    unset = (
        []
        if found
        else [
            each
            for field, used in card.names_read.items()
            for name in used
            for each in dotted_name_problems(name, field, types)
        ]
    )
    found += blocking(unset)
    if not found:
        found += [
            each
            for field, formulas in card.formulas.items()
            for formula in formulas
            for each in _formula_problems(card, field, formula, types)
        ]
    if not found:
        found += _subject_problems(card, types)
    if not found:
        found += card.check_types(names.scope, types)
    if not blocking(found):
        found += [problem for each in card.assignments() for problem in _assignment_problems(each, types)]
    return [*found, *(each for each in unset if not each.blocks)]


def dotted_name_problems(name: str, field: str, types: Types) -> Iterator[Problem]:
    try:
        parts = parts_of_name(name, types)
    except UnknownName:
        if name.partition(".")[0] in types or name.partition(".")[0] in BUILT_IN:
            message = _("There is no {%(name)s}. Only a member, a message or the server has values of its own.")
            yield Problem("unknown_placeholder", message % {"name": name}, field=field)
        else:
            message = _("The type of {%(name)s} cannot be worked out. Fix the card that sets it.")
            yield Problem("wrong_type", message % {"name": name}, field=field)
        return
    yield from (never_set(part.stored_as, field) for part in parts if part.stored_as and part.stored_as not in types)


def _taken_name(assignment: Assignment, card: CardType, names: Names) -> Iterator[Problem]:
    name, field = assignment.name, "value" if assignment.field in ("to", "item") else assignment.field
    if isinstance(card, Loop) and name == POSITION:
        return
    from_event = name in names.scope.variables or any(name in kind.supplied for kind in names.reach)
    from_loop = not isinstance(card, Loop) and name in names.of_loops.get(card.id, ())
    is_new_built_in = is_built_in(stored := stored_name(name, names.types)) and stored not in names.scope.value_types
    if from_event or from_loop or name in RESERVED or is_new_built_in:
        message = _("{%(name)s} already stands for something else, and cannot be set. Choose another name.")
        yield Problem("name_taken", message % {"name": name}, field=field)


def _formula_problems(card: CardType, name: str, formula: Formula, types: Types) -> Iterator[Problem]:
    field = card.fields[name]
    wanted = field.item.result_type if isinstance(field, ListField) else field.result_type
    try:
        given = type_of(formula, types)
    except WrongType as error:
        yield Problem("wrong_type", str(error), field=name)
        return
    if wanted not in (None, given):
        message = _("This gives %(given)s, but “%(field)s” takes %(type)s.")
        message %= {"given": given.label, "field": field.label, "type": wanted and wanted.label}
        if (wanted, given) == (ValueType.DURATION, ValueType.NUMBER):
            message += " " + _("A duration needs its unit: 2h, or {count} * 1d.")
        yield Problem("wrong_type", message, field=name)


def _subject_problems(card: CardType, types: Types) -> Iterator[Problem]:
    """For the fields that name a member, a message or a thread, and for the owner of a value."""
    named = [
        (name, field, each.holds) for field, each in card.filled.items() if each.holds for name in card.names_in(field)
    ]
    if card.is_about_another and "who" not in card.fields:
        named.append((card.subject, "value", (ValueType.MEMBER, ValueType.MESSAGE)))
    for name, field, wanted in named:
        if (given := type_of_name(name, types)) not in wanted:
            message = _("{%(name)s} holds %(type)s, not a %(wanted)s.")
            yield Problem(
                "wrong_type", message % {"name": name, "type": given.label, "wanted": wanted[0].label}, field=field
            )


def _assignment_problems(assignment: Assignment, types: Types) -> Iterator[Problem]:
    holds = types.get(stored_name(assignment.name, types) or assignment.name)
    given = assignment.type_from(type_of(assignment.source, types))
    if holds != given and assignment.name != POSITION:
        message = _("{%(name)s} holds %(type)s, but this gives %(given)s.")
        named = {"name": assignment.name, "type": (holds or ValueType.NUMBER).label, "given": given.label}
        yield Problem("wrong_type", message % named, field=assignment.field)
