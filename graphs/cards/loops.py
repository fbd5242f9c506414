from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.cards.compare import TESTS, TESTS_WITH_OPERAND, operand, operand_problems
from graphs.cards.values import never_set
from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.fields import ChoiceField, NumberField
from graphs.document.formulas import Constant, constant
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import RoleField
from graphs.document.value_fields import FormulaField, OperandField, ValueNameField
from graphs.document.values import ORDERED_TYPES, Mention, Typed, ValueType
from graphs.language import searches
from graphs.language.catalogue import Assignment, Boundaries, Loop, card
from graphs.language.comparing import ANNIVERSARY, EMPTY
from graphs.language.evaluating import type_of
from graphs.language.events import Situation
from graphs.language.facts import TYPES, Search, Types
from graphs.language.names import member_named
from graphs.language.samples import MEMBERS_FOUND

MAX_ITERATIONS = 200
POSITION = "position"
BY_XP = ("xp", "level", "member.xp", "member.level")
# A search reads the database.
WORK_OF_A_SEARCH = 2000
REQUIRED = {"top": ["value", "count"], "role": ["role"], "list": ["list"], "matching": ["value", "test"]}


@card(
    "for_each",
    label=_("For each"),
    icon="🔁",
    help=_("Runs the cards after “each” for every member or item, with its {position}. Those after “then” follow."),
)
class ForEach(Loop):
    among = ChoiceField(
        _("Among"),
        {
            "top": _("The top members"),
            "role": _("The holders of a role"),
            "list": _("The items of a list"),
            "matching": _("The members who match"),
        },
    )
    value = ValueNameField(
        _("Value"), required=False, only_if=("among", "top", "matching"), help=_("Such as member.points, or xp.")
    )
    count = NumberField(
        _("How many"),
        low=1,
        high=MAX_ITERATIONS,
        formula_range=(0, MAX_ITERATIONS),
        required=False,
        only_if=("among", "top"),
    )
    role = RoleField(_("Role"), required=False, only_if=("among", "role"))
    list = FormulaField(_("List"), required=False, only_if=("among", "list"), help=_("Such as {server.entrants}."))
    test = ChoiceField(
        _("Test"),
        {test: label for test, label in TESTS.items() if test != EMPTY},
        required=False,
        only_if=("among", "matching"),
    )
    to = OperandField(_("Compared with"), required=False, only_if=("test", *TESTS_WITH_OPERAND))
    name = ValueNameField(
        _("Call each one"), stored=False, default="each", help=_("Use it under “Who”, and in text: {each.name}.")
    )

    @cached_property
    def needed(self) -> Sequence[str]:
        compares = self.among == "matching" and self.test in TESTS_WITH_OPERAND
        return [*REQUIRED[self.among], *(["to"] if compares else [])]

    def uses(self, field: str) -> bool:
        return field in self.needed

    def assignments(self) -> Sequence[Assignment]:
        item = Assignment("name", self.name, Constant(Typed(ValueType.MEMBER, None)))
        if self.among == "list":
            item = Assignment("name", self.name, self.formulas["list"][0], "item")
        return [item, Assignment("name", POSITION, constant(1))]

    def iterations(self, situation: Situation) -> Sequence[dict[str, Typed]]:
        item_type, items = self._items(situation) if self.among == "list" else self._members(situation)
        if len(items) > MAX_ITERATIONS:
            raise RunFailed(failures.LOOP_TOO_LONG, limit=MAX_ITERATIONS)
        if item_type == ValueType.MEMBER:
            items = [each for each in items if member_named(each, situation)]
        return [
            {self.name: Typed(item_type, item), POSITION: Typed(ValueType.NUMBER, position)}
            for position, item in enumerate(items, 1)
        ]

    def _items(self, situation: Situation) -> tuple[ValueType, Sequence[Any]]:
        if not self.list.type.is_list:
            raise RunFailed(failures.WRONG_TYPE)
        return self.list.type.item, self.list.or_empty

    def _members(self, situation: Situation) -> tuple[ValueType, Sequence[Any]]:
        facts = situation.facts
        situation.notes.spend(WORK_OF_A_SEARCH)
        search = Search(self.id, self.count if self.among == "top" else MAX_ITERATIONS + 1, facts.now, self.value)
        if self.among == "top":
            found = (searches.top_by_xp if self.value in BY_XP else searches.top_by_value)(search, facts)
        elif self.among == "role":
            found = searches.holders(search._replace(about=self.role), facts)
        else:
            to = operand(self.test, self.to, facts[TYPES].get(self.value, ValueType.NUMBER), situation)
            found = searches.matching(search._replace(test=self.test, to=to), facts)
        return ValueType.MEMBER, [Mention.of(ValueType.MEMBER, account_id) for account_id in found]

    def boundaries(self) -> Boundaries:
        return {} if self.among == "list" else {f"{MEMBERS_FOUND}{self.id}": [1, 0]}

    @property
    def reads_the_clock(self) -> bool:
        return self.among == "matching" and self.test == ANNIVERSARY

    def check(self, scope: Scope) -> Iterator[Problem]:
        for name in self.needed:
            if name not in self.filled:
                message = gettext("“%(field)s” is required.") % {"field": self.fields[name].label}
                yield Problem("required", message, field=name)
        is_stored = "value" in self.filled and self.value.rpartition(".")[0] == "member" and self.value not in BY_XP
        if "value" in self.filled and not (is_stored or (self.among == "top" and self.value in BY_XP)):
            yield Problem("invalid", gettext("Give a member's value, such as member.points."), field="value")
        if self.name == POSITION:
            yield Problem("invalid", gettext("{position} is the count. Choose another name."), field="name")

    def check_types(self, scope: Scope, types: Types) -> Iterator[Problem]:
        if self.among == "list" and not (given := type_of(self.formulas["list"][0], types)).is_list:
            message = gettext("This gives %(given)s, but “%(field)s” takes %(type)s.")
            named = {"given": given.label, "field": ForEach.list.label, "type": gettext("a list")}
            yield Problem("wrong_type", message % named, field="list")
        elif "value" not in self.filled or self.value in BY_XP:
            return
        elif self.value not in types:
            yield never_set(self.value, "value")
        elif self.among == "matching":
            yield from operand_problems(self, self.test, types[self.value], scope, types)
        elif types[self.value] not in ORDERED_TYPES:
            message = gettext("Members cannot be ranked by a value of the type %(type)s.")
            yield Problem("wrong_type", message % {"type": types[self.value].label}, field="value")
