"""Fields that hold one of the server's roles or channels. They are stored by id, and may be given by name."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from django.utils.translation import gettext as _

from graphs.document.fields import BadValue, ChangeId, Field
from graphs.document.formulas import PLACEHOLDER
from graphs.document.graph import Json
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.document.values import Typed, ValueType
from tomori.core.text import Label, shorten
from tomori.servers.permissions import DANGEROUS_PERMISSIONS, HOLDS_MESSAGES, Permission
from tomori.web.api import MAX_ID

ID_OR_MENTION = re.compile(r"([0-9]{1,19})|<(?:@&|#)([0-9]{1,19})>")
SHORTEST_ID_DIGITS = 15
# Beyond this, the names would make the schema larger than endpoints take.
MAX_NAMES_IN_SCHEMA = 250
HANDS_OUT = ("give", "take")


def id_in(value: Any) -> int:
    """0 if it is neither an id nor a mention."""
    written = ID_OR_MENTION.fullmatch(str(value).strip())
    return int(written[1] or written[2]) if written else 0


class ServerField(Field[int]):
    """Outside a run, a formula reads as 0. So does one that gives nothing."""

    sigil: ClassVar[str]
    takes_formula = True
    # For a field whose card acts on it: the field that lists what a formula may give.
    allowed_in = ""

    def names(self, scope: Scope) -> Mapping[int, str]:
        raise NotImplementedError

    def known_ids(self, scope: Scope) -> Mapping[int, object]:
        raise NotImplementedError

    def load(self, stored: Any) -> int:
        return 0 if self.is_formula(stored) else int(stored)

    def is_formula(self, stored: Any) -> bool:
        return self.takes_formula and isinstance(stored, str) and bool(PLACEHOLDER.search(stored))

    def from_result(self, result: Typed) -> int:
        return int(result.value.id) if result.value else 0

    def with_ids_changed(self, stored: Any, change: ChangeId) -> Any:
        return stored if self.is_formula(stored) else change(self, stored)

    def describe(self) -> Json:
        return super().describe() | ({"allowed_in": self.allowed_in} if self.allowed_in else {})

    def clean(self, value: Any, scope: Scope) -> str:
        if type(value) not in (str, int):
            raise BadValue("invalid", _("Give a name or an id."))
        text = str(value).strip()
        number = id_in(text)
        # Nothing can be looked up before the bot has seen the server.
        if number in self.known_ids(scope) or (0 < number <= MAX_ID and not scope.snapshot.is_known):
            return str(number)
        matches = self.ids_named(text, scope)
        if len(matches) == 1:
            return str(matches[0])
        if not matches and self.is_formula(text):
            return self.clean_formula(text)
        shown = {"name": shorten(text, 100)}
        if matches:
            message = _("Several are called “%(name)s”. Give the id of one: %(ids)s.")
            raise BadValue("ambiguous", message % {**shown, "ids": ", ".join(map(str, matches))})
        message = self.unknown() % shown
        if len(str(number)) < SHORTEST_ID_DIGITS and (nearest := self.nearest(shown["name"], scope)):
            message += " " + _("Did you mean %(names)s?") % {"names": ", ".join(nearest)}
        raise BadValue(f"unknown_{self.kind}", message)

    def ids_named(self, text: str, scope: Scope) -> list[int]:
        names = self.names(scope)
        loose = self.loosely(text)
        return [each for each, name in names.items() if name == text] or [
            each for each, name in names.items() if self.loosely(name) == loose
        ]

    def loosely(self, name: str) -> str:
        return unicodedata.normalize("NFKC", name.removeprefix(self.sigil)).casefold()

    def nearest(self, text: str, scope: Scope) -> list[str]:
        names = {name.casefold(): self.sigil + name.removeprefix(self.sigil) for name in self.names(scope).values()}
        wanted = text.removeprefix(self.sigil).casefold()
        close = difflib.get_close_matches(wanted, names, cutoff=0.6) + [name for name in names if wanted in name]
        return [names[name] for name in dict.fromkeys(close)][:3]

    def unknown(self) -> str:
        raise NotImplementedError

    def show(self, stored: Any, scope: Scope) -> str:
        if self.is_formula(text := str(stored)):
            return text
        found = self.known_ids(scope).get(int(text)) if re.fullmatch("[0-9]{1,19}", text) else None
        return self.sigil + str(found or text).removeprefix(self.sigil)

    def for_model(self, stored: Any, scope: Scope) -> Any:
        """Its name where that is unambiguous, since models miscopy long ids."""
        name = self.names(scope).get(int(stored)) if re.fullmatch("[0-9]{1,19}", str(stored)) else None
        return name if name and len(self.ids_named(name, scope)) == 1 else stored

    def schema(self, scope: Scope) -> Json:
        names = self.names(scope)
        if not 0 < len(names) <= MAX_NAMES_IN_SCHEMA:
            return {"type": "string"}
        return {"enum": [self.for_model(str(each), scope) for each in names]}


class RoleField(ServerField):
    """`use` is what the card does with the role: "read", "ping", "give" or "take"."""

    kind, sigil, result_type = "role", "@", ValueType.ROLE

    def __init__(self, label: Label, *, use: str = "read", allowed_in: str = "", **options: Any) -> None:
        super().__init__(label, **options)
        self.use, self.allowed_in = use, allowed_in

    def names(self, scope: Scope) -> Mapping[int, str]:
        return scope.role_names

    def known_ids(self, scope: Scope) -> Mapping[int, object]:
        return scope.snapshot.roles

    def unknown(self) -> str:
        return _("This server has no role “%(name)s”.")

    def describe(self) -> Json:
        return super().describe() | {"acts": self.use in HANDS_OUT}

    def check(self, value: int, scope: Scope) -> Iterator[Problem]:
        snapshot = scope.snapshot
        role, named = snapshot.roles.get(value), {"role": snapshot.role_name(value)}
        if role is None:
            yield unchecked()
        elif role.deleted:
            yield Problem("deleted_role", _("%(role)s was deleted in Discord. Choose another role.") % named)
        elif role.pk == snapshot.server.pk:
            yield Problem("everyone_role", _("Everyone always has @everyone. Choose another role."))
        elif self.use == "ping" and snapshot.bot and not snapshot.may_ping(snapshot.bot, role):
            message = _("The bot cannot ping %(role)s. In the role's settings, allow anyone to mention it.")
            yield Problem("missing_permission", message % named)
        elif self.use not in HANDS_OUT:
            return
        elif role.managed:
            yield Problem(
                "managed_role", _("%(role)s is managed by Discord or an integration. Choose another role.") % named
            )
        elif snapshot.bot and not snapshot.may(snapshot.bot, Permission.MANAGE_ROLES):
            yield Problem(
                "cannot_manage_roles",
                _("The bot lacks Manage Roles. Turn it on for the bot's role in Server Settings → Roles."),
            )
        elif snapshot.bot and not snapshot.outranks(snapshot.bot, role):
            yield Problem(
                "role_above_bot",
                _("%(role)s is above the bot's role. In Server Settings → Roles, drag the bot's role above it.")
                % named,
            )
        elif self.use == "give" and role.permissions & DANGEROUS_PERMISSIONS:
            yield warning(
                "dangerous_role",
                _("%(role)s has moderation or admin permissions. Anyone who earns it gets them.") % named,
            )


class ChannelField(ServerField):
    kind, sigil, result_type = "channel", "#", ValueType.CHANNEL

    def __init__(self, label: Label, *, writes: bool = False, allowed_in: str = "", **options: Any) -> None:
        super().__init__(label, **options)
        self.writes, self.allowed_in = writes, allowed_in

    def names(self, scope: Scope) -> Mapping[int, str]:
        return scope.channel_names

    def known_ids(self, scope: Scope) -> Mapping[int, object]:
        return scope.snapshot.channels

    def unknown(self) -> str:
        return _("This server has no channel “%(name)s”.")

    def describe(self) -> Json:
        return super().describe() | {"acts": self.writes}

    def check(self, value: int, scope: Scope) -> Iterator[Problem]:
        snapshot = scope.snapshot
        channel, named = snapshot.channels.get(value), {"channel": snapshot.channel_name(value)}
        if channel is None:
            yield unchecked()
        elif channel.deleted:
            yield Problem("deleted_channel", _("%(channel)s was deleted in Discord. Choose another channel.") % named)
        elif self.writes and channel.type not in HOLDS_MESSAGES:
            yield Problem("not_a_text_channel", _("%(channel)s cannot hold messages. Choose a text channel.") % named)
        elif self.writes and channel.locked and snapshot.bot and not snapshot.may_write(snapshot.bot, channel):
            yield Problem("cannot_write", _("%(channel)s is locked. Unlock it, or choose another channel.") % named)
        elif self.writes and snapshot.bot and not snapshot.may_write(snapshot.bot, channel):
            message = _(
                "The bot cannot write in %(channel)s. Allow it View Channel and Send Messages there, or choose another."
            )
            yield Problem("cannot_write", message % named)


def unchecked() -> Problem:
    return warning("unchecked", _("The bot has not seen this server yet, so this id could not be checked."))
