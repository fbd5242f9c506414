"""One card that gives the roles of many levels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.curves import MAX_LEVEL
from graphs.document.fields import BooleanField, NumberField, TemplateField
from graphs.document.graph import Json
from graphs.document.message_fields import RecordField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField, RoleField
from graphs.document.value_fields import ListField
from graphs.document.values import Mention, Typed, ValueType
from graphs.language.catalogue import Boundaries, card
from graphs.language.effects import AddRole, Effect, RemoveRole
from graphs.language.events import Event, Situation
from graphs.language.facts import LEVEL
from graphs.language.message_effects import PostMessage, SendReply
from graphs.language.placeholders import fill_messages
from graphs.levels.level_trigger import LevelTrigger
from tomori.discord.messages import MAX_CONTENT

# Discord allows a server no more roles than this.
MAX_ROWS = 250


class LevelTableField(ListField):
    def __init__(self) -> None:
        columns = {"level": NumberField(_("Level"), low=1, high=MAX_LEVEL), "role": RoleField(_("Role"), use="give")}
        super().__init__(_("Roles by level"), RecordField(_("Row"), columns), most=MAX_ROWS)

    def describe(self) -> Json:
        return super().describe() | {"is_level_table": True}


@card(
    "level_roles",
    label=_("Level roles"),
    icon="🪜",
    help=_("A table of levels, each with its role. Any cards after it run at each of those levels."),
    kinds=["reward"],
)
class LevelRoles(LevelTrigger):
    acts_by_itself = True
    takes_roles_if = "keep_highest"
    supplies = {"role": _("the role of that level")}
    types = {"role": ValueType.ROLE}

    rewards = LevelTableField()
    keep_highest = BooleanField(
        _("Keep only the highest"), default=False, help=_("A new role replaces the lower ones.")
    )
    announcement = TemplateField(
        _("Announcement"),
        max_length=MAX_CONTENT,
        required=False,
        help=_("It can use {role}. A jump over several levels is announced once."),
    )
    channel = ChannelField(
        _("Announce in"), writes=True, no_formula=True, required=False, help=_("Empty means where they levelled up.")
    )

    @cached_property
    def roles_by_level(self) -> dict[int, list[int]]:
        """From the lowest level."""
        roles: dict[int, list[int]] = {}
        for row in sorted(self.rewards or (), key=lambda row: row["level"]):
            roles.setdefault(row["level"], []).append(row["role"])
        return roles

    def levels(self) -> Sequence[int]:
        return list(self.roles_by_level)

    def matches(self, event: Event) -> bool:
        return event.values["level"] in self.roles_by_level

    def boundaries(self) -> Boundaries:
        return {"level": self.levels()}

    def row_for(self, event: Event) -> int:
        return int(event.values["level"])

    def own_values(self, event: Event) -> dict[str, Typed]:
        role = self.roles_by_level[event.values["level"]][0]
        return {"role": Typed(ValueType.ROLE, Mention.of(ValueType.ROLE, role))}

    def effects(self, situation: Situation) -> list[Effect]:
        level = situation.event.values["level"]
        given: list[Effect] = [AddRole(role) for role in self.roles_by_level[level]]
        # A jump runs each of its levels in turn, with the member already at the last.
        if any(level < each <= situation.facts[LEVEL] for each in self.roles_by_level):
            return [] if self.keep_highest else given
        return [*given, *map(RemoveRole, self._replaced(level, situation)), *self._announced(situation)]

    def _replaced(self, level: int, situation: Situation) -> list[int]:
        """Those of the level before go whether or not we know that they are held. Each costs a request to Discord."""
        lower = [roles for each, roles in self.roles_by_level.items() if each < level]
        if not (self.keep_highest and lower):
            return []
        return [*lower[-1], *(role for roles in lower[:-1] for role in roles if situation.facts.has_role(role))]

    def _announced(self, situation: Situation) -> list[Effect]:
        texts = fill_messages(self.announcement, situation) if self.announcement else []
        return [PostMessage(text, self.channel) if self.channel else SendReply(text) for text in texts]

    def check(self, scope: Scope) -> Iterator[Problem]:
        roles = [row["role"] for row in self.rewards]
        if repeated := next((role for role in roles if roles.count(role) > 1), None):
            message = gettext("%(role)s is in two rows. Remove one, or choose another role.")
            yield Problem("invalid", message % {"role": scope.snapshot.role_name(repeated)}, field="rewards")


@dataclass(frozen=True)
class Reward:
    level: int
    role_id: int
    replaces: Sequence[int] = ()


def table_for(rewards: Sequence[Reward]) -> Json | None:
    """The fields of a table that does the same. None if only some of the rewards replace the one before."""
    if not 0 < len({each.role_id for each in rewards}) == len(rewards) <= MAX_ROWS:
        return None
    in_order, previous = sorted(rewards, key=lambda each: each.level), set[int]()
    table = {"rewards": [{"level": each.level, "role": str(each.role_id)} for each in in_order]}
    if not any(each.replaces for each in rewards):
        return table
    lower = set[int]()
    for level in sorted({each.level for each in rewards}):
        here = [each for each in rewards if each.level == level]
        if not previous <= {role for each in here for role in each.replaces} <= lower:
            return None
        previous = {each.role_id for each in here}
        lower |= previous
    return table | {"keep_highest": True}
