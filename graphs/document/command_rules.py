"""What a custom command decides before its graph runs. Test follows the same rules as Discord's members meet."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from graphs.document.values import ValueType


@dataclass(frozen=True)
class OptionRules:
    # "text", "integer", "number", "boolean", "user", "role", "channel", "date" or "duration".
    type: str
    required: bool = False
    choices: Sequence[str] = ()
    min_value: float | None = None
    max_value: float | None = None

    @property
    def value_type(self) -> ValueType:
        return ValueType({"integer": "number", "user": "member"}.get(self.type, self.type))


@dataclass(frozen=True)
class CommandRules:
    options: Mapping[str, OptionRules] = field(default_factory=dict)
    # Empty means everyone.
    allowed_roles: Sequence[int] = ()
    blocked_roles: Sequence[int] = ()
    has_cooldown: bool = False
    private: bool = False
    anonymous: bool = False
    enabled: bool = True

    def refusal(self, held: Collection[int], role_name: Callable[[int], str]) -> str:
        """What a member with these roles is told, if they may not use it."""
        if any(role_id in held for role_id in self.blocked_roles):
            return _("One of your roles is blocked from this command.")
        if self.allowed_roles and not any(role_id in held for role_id in self.allowed_roles):
            roles = " ".join(map(role_name, self.allowed_roles))
            return _("This command needs one of these roles: %(roles)s") % {"roles": roles}
        return ""
