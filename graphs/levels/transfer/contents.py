"""The members that an XP file lists, gathered row by row whatever its format."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from graphs.levels.transfer import cells
from graphs.levels.transfer.amounts import AmountColumn, is_missing
from graphs.levels.transfer.cells import BadCell, read_id, refusal_at, spreadsheet_advice, whole_number
from tomori.core.errors import Refused
from tomori.core.text import grouped

STATED_LEVELS_KEPT = 500
MAX_SERVERS = 10_000
# A spreadsheet keeps this many digits of a number, and writes zeros for the rest.
SPREADSHEET_DIGITS = 15


class NoMembers(Refused):
    def __init__(self) -> None:
        super().__init__(_("No members were found."))


@dataclass
class Members:
    """Those of one server."""

    xp: dict[int, int] = field(default_factory=dict)
    without_xp: list[int] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)
    # They tell the curve.
    levels: dict[int, int] = field(default_factory=dict)
    # Each with its row, until the whole column has been read.
    ambiguous: list[tuple[int, int, str]] = field(default_factory=list)
    first_row: int = 0

    def set_xp(self, account_id: int, xp: int) -> None:
        if (earlier := self.xp.setdefault(account_id, xp)) != xp:
            message = _("The member %(id)d has %(xp)d XP here, and %(earlier)d further up. Remove one of the two.")
            raise BadCell(message % {"id": account_id, "xp": xp, "earlier": earlier})


class Contents:
    """After `finish`, `members` are those to import, and `source_id` is the server that the file says they are from."""

    def __init__(self, server_id: int, rows_before: int = 0) -> None:
        self.server_id, self.rows, self.amounts = server_id, 0, AmountColumn()
        # Those of the import's earlier files.
        self.rows_before = rows_before
        # How many members each of MEE6's pages has, by its number.
        self.pages: dict[int, int] = {}
        # A JSON file's other parts.
        self.parts: dict[str, Any] = {}
        self.by_server: dict[int | None, Members] = defaultdict(Members)
        self.members = Members()
        self.source_id: int | None = None

    def add(
        self, row: int, raw_id: Any, raw_xp: Any, raw_level: Any = None, raw_server: Any = None, *, hidden: bool = False
    ) -> None:
        self.rows += 1
        if self.rows_before + self.rows > cells.MAX_ROWS:
            raise cells.too_many_rows()
        account_id, server_id = read_id(raw_id), None if raw_server is None else whole_number(raw_server)
        # Some bots key their file by member first, and then by server.
        if server_id and account_id == self.server_id:
            account_id, server_id = read_id(server_id), account_id
        if len(self.by_server) > MAX_SERVERS:
            raise BadCell(_("An XP file may hold at most %(count)s servers.") % {"count": grouped(MAX_SERVERS)})
        members = self.by_server[server_id]
        members.first_row = members.first_row or row
        if is_missing(raw_xp):
            members.without_xp.append(account_id)
            return
        if hidden:
            members.hidden.add(account_id)
        if (xp := self.amounts.read(raw_xp)) is None:
            members.ambiguous.append((row, account_id, raw_xp))
        else:
            members.set_xp(account_id, xp)
        if len(members.levels) < STATED_LEVELS_KEPT and (level := whole_number(raw_level)) is not None:
            members.levels[account_id] = level

    def finish(self) -> None:
        self._choose_server()
        members = self.members
        for row, account_id, text in members.ambiguous:
            try:
                members.set_xp(account_id, self.amounts.settle(text))
            except BadCell as error:
                raise refusal_at(row, error) from None
        members.without_xp = [each for each in dict.fromkeys(members.without_xp) if each not in members.xp]
        if not members.xp:
            raise Refused(_("No member in this file has any XP.")) if self.rows else NoMembers()
        self._check_ids_are_whole()

    @property
    def stated_levels(self) -> list[tuple[int, int]]:
        """Pairs of XP and level."""
        return [(self.members.xp[account_id], level) for account_id, level in self.members.levels.items()]

    def _choose_server(self) -> None:
        unnamed = self.by_server.pop(None, Members())
        if self.server_id not in self.by_server and len(self.by_server) > 1:
            raise Refused(_("This file holds the XP of several other servers, and none of this one's."))
        guild = self.parts.get("guild")
        stated = whole_number(guild.get("id") if isinstance(guild, dict) else self.parts.get("guildid"))
        self.source_id = self.server_id if self.server_id in self.by_server else next(iter(self.by_server), stated)
        self.members = members = self.by_server.pop(self.source_id, None) or unnamed
        if members is not unnamed:
            members.xp = unnamed.xp | members.xp
            members.without_xp += unnamed.without_xp
            members.hidden |= unnamed.hidden
            members.ambiguous += unnamed.ambiguous

    def _check_ids_are_whole(self) -> None:
        """One real id in a few hundred ends like a rounded one, but never all the ids of a file."""
        ids = self.members.xp.keys()
        is_rounded = all(not str(each)[SPREADSHEET_DIGITS:].strip("0") and each >= 10**16 for each in ids)
        if len(ids) > 1 and is_rounded and any(len(str(each).rstrip("0")) > SPREADSHEET_DIGITS - 2 for each in ids):
            cause = _("The id %(id)s has lost its last digits.") % {"id": next(iter(ids))}
            raise refusal_at(self.members.first_row, f"{cause} {spreadsheet_advice()}")
