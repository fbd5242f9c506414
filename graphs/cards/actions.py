from collections.abc import Collection, Iterator, Sequence

from django.utils.translation import gettext_lazy as _

from graphs.cards.allowed import MAX_ALLOWED, allowed_problems, possible_ids, require_allowed
from graphs.document.durations import DurationField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import RoleField
from graphs.document.value_fields import ListField, WhoField
from graphs.language.catalogue import Action, Boundaries, card
from graphs.language.effects import AddRole, Effect, Pause, RemoveRole
from graphs.language.events import Situation
from graphs.language.samples import HAS_ROLE


def _allowed_roles(use: str) -> ListField:
    role, about = RoleField(_("Role"), use=use, no_formula=True), _("For a role that comes from an option or a value.")
    return ListField(_("Allowed roles"), role, most=MAX_ALLOWED, required=False, help=about)


class RoleAction(Action):
    changes_standing = True
    role = RoleField(_("Role"), allowed_in="allowed_roles")

    @property
    def possible_roles(self) -> Sequence[int]:
        return possible_ids(self, RoleAction.role)

    def literals(self) -> Sequence[str]:
        return [f"<@&{role}>" for role in self.possible_roles] if "role" in self.formulas else []

    def changes(self) -> Collection[str]:
        return [f"{HAS_ROLE}{role}" for role in self.possible_roles]

    def check(self, scope: Scope) -> Iterator[Problem]:
        yield from allowed_problems(self, RoleAction.role)


@card("give_role", label=_("Give role"), icon="🏅", help=_("Gives the member a role."))
class GiveRole(RoleAction):
    role = RoleField(_("Role"), use="give", allowed_in="allowed_roles")
    allowed_roles = _allowed_roles("give")
    duration = DurationField(_("For"), required=False, help=_("Empty means for good."))
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        require_allowed(self, GiveRole.role)
        return [AddRole(self.role, self.duration)]

    def boundaries(self) -> Boundaries:
        return {f"{HAS_ROLE}{self.role}": [False, True]} if self.duration and self.role else {}


@card("remove_role", label=_("Remove role"), icon="✂️", help=_("Takes a role away."))
class TakeRole(RoleAction):
    role = RoleField(_("Role"), use="take", allowed_in="allowed_roles")
    allowed_roles = _allowed_roles("take")
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        require_allowed(self, TakeRole.role)
        return [RemoveRole(self.role)]


@card("wait", label=_("Wait"), icon="⏳", help=_("Runs the next cards later."))
class Wait(Action):
    duration = DurationField(_("For"))

    def effects(self, situation: Situation) -> list[Effect]:
        return [Pause(self.duration)]
