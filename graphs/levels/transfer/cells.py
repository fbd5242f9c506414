"""What all formats share: which column is which, what an id and an amount look like, and the members found so far."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from graphs.levels.curves import MAX_XP
from graphs.server_fields import SHORTEST_ID_DIGITS
from tomori.api import MAX_ID
from tomori.errors import Refused
from tomori.text import grouped, shorten, storable

MAX_ROWS = 1_000_000
STATED_LEVELS_KEPT = 500
# A spreadsheet keeps this many digits of a number, and writes zeros for the rest.
SPREADSHEET_DIGITS = 15

# The names that a column may have, in ranks: "User ID" wins over "ID", which may be a row number.
ID_NAMES = (
    "userid discordid discorduserid memberid accountid playerid uid snowflake idutilisateur idmembre iddousuario",
    "id identifier identifiant",
    "user member",
)
XP_NAMES = (
    "totalxp totalexp totalexperience xptotal exptotal",
    "xp exp experience experiencepoints xppoints experiencia",
    "points score pontos total",
)
LEVEL_NAMES = ("level lvl nivel niveau",)

# Thousands in threes, or in India's twos, with one kind of separator. Decimals may follow if they are zeros.
GROUPED = re.compile(r"(\d+)(?:[.,]0{1,2})?|([1-9]\d{0,2}([,.'’٬_\s])(?:\d{2,3}\3)*\d{3})(?:(?!\3)[.,]0{1,2})?")
UNROUNDED = re.compile(r"([1-9])[.,]([0-9]{1,14})[eE]\+?([0-9]{1,2})")
SCIENTIFIC = re.compile(r"[0-9][0-9.,]*e\+?[0-9]+", re.IGNORECASE)


class BadCell(Exception):
    pass


@dataclass(frozen=True)
class Columns:
    id: int
    xp: int
    level: int | None = None


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


@lru_cache(maxsize=64)
def columns_named(names: tuple[str, ...]) -> Columns | None:
    id_column, xp_column = column_named(names, ID_NAMES), column_named(names, XP_NAMES)
    if id_column is None or xp_column is None:
        return None
    return Columns(id_column, xp_column, column_named(names, LEVEL_NAMES))


def column_named(names: tuple[str, ...], ranks: tuple[str, ...]) -> int | None:
    for rank in ranks:
        found = [index for index, name in enumerate(names) if plain_name(name) in rank.split()]
        if len(found) > 1:
            both = {"first": shown(names[found[0]]), "second": shown(names[found[1]])}
            raise BadCell(_("“%(first)s” and “%(second)s” could be the same column. Remove or rename one.") % both)
        if found:
            return found[0]
    return None


def shown(value: object) -> str:
    return storable(shorten(str(value).strip(), 40))


def whole_number(value: Any) -> int | None:
    """XP is always whole, so as text 1.234 can only mean what 1,234 does."""
    if type(value) is int:
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() and value <= MAX_XP else None
    text = str(value)
    if text.isdecimal() and len(text) < 30:
        return int(text)
    # An apostrophe or ="…" is how people tell a spreadsheet to leave a long number alone.
    text = text.strip().removeprefix("'").removeprefix("=").strip('"')
    match = GROUPED.fullmatch(text) if len(text) < 60 else None
    return int("".join(filter(str.isdecimal, match[1] or match[2]))) if match else None


def read_id(value: Any) -> int:
    number = whole_number(value)
    if number is not None and 10 ** (SHORTEST_ID_DIGITS - 1) <= number <= MAX_ID:
        return number
    if value is None or not shown(value):
        raise BadCell(_("The member's id is missing."))
    if SCIENTIFIC.fullmatch(shown(value)):
        raise BadCell(_("The id %(id)s has lost its last digits.") % {"id": shown(value)} + " " + spreadsheet_advice())
    raise BadCell(_("“%(id)s” is not a Discord id, which is a number of 17 to 19 digits.") % {"id": shown(value)})


def spreadsheet_advice() -> str:
    return _("Spreadsheets do that to long numbers. Use the original file, or open it with the id column as text.")


def read_xp(value: Any) -> int:
    number = whole_number(value)
    if number is not None and 0 <= number <= MAX_XP:
        return number
    if value is None or not shown(value):
        raise BadCell(_("The XP is missing. Write 0 for none."))
    # 2.25198E+05 still has all its digits. 2.25E+05 has lost some.
    exponent = UNROUNDED.fullmatch(shown(value)) if isinstance(value, str) else None
    if exponent and len(exponent[2]) == int(exponent[3]):
        return int(exponent[1] + exponent[2])
    message = _("The XP “%(xp)s” is not a whole number from 0 to %(most)s.")
    raise BadCell(message % {"xp": shown(value), "most": grouped(MAX_XP)})


def refusal_at(row: int, cause: object) -> Refused:
    return Refused(_("Row %(row)d: %(cause)s") % {"row": row, "cause": cause}, row=row)


def too_many_rows() -> Refused:
    return Refused(_("An XP file may have at most %(rows)s rows. Split it.") % {"rows": grouped(MAX_ROWS)})


@dataclass
class Contents:
    """`stated_levels` are pairs of XP and level, which tell the curve. `parts` are a JSON file's other parts."""

    xp: dict[int, int] = field(default_factory=dict)
    stated_levels: list[tuple[int, int]] = field(default_factory=list)
    parts: dict[str, Any] = field(default_factory=dict)
    rows: int = 0
    first_row: int = 0

    def add(self, row: int, raw_id: Any, raw_xp: Any, raw_level: Any = None) -> None:
        self.rows += 1
        self.first_row = self.first_row or row
        if self.rows > MAX_ROWS:
            raise too_many_rows()
        account_id, xp = read_id(raw_id), read_xp(raw_xp)
        if (earlier := self.xp.setdefault(account_id, xp)) != xp:
            message = _("The member %(id)d has %(xp)d XP here, and %(earlier)d further up. Remove one of the two.")
            raise BadCell(message % {"id": account_id, "xp": xp, "earlier": earlier})
        if self.rows <= STATED_LEVELS_KEPT and (level := whole_number(raw_level)) is not None:
            self.stated_levels.append((xp, level))

    def check_ids_are_whole(self) -> None:
        """One real id in a few hundred ends like a rounded one, but never all the ids of a file."""
        ids = self.xp.keys()
        is_rounded = all(not str(each)[SPREADSHEET_DIGITS:].strip("0") and each >= 10**16 for each in ids)
        if len(ids) > 1 and is_rounded and any(len(str(each).rstrip("0")) > SPREADSHEET_DIGITS - 2 for each in ids):
            cause = _("The id %(id)s has lost its last digits.") % {"id": next(iter(ids))}
            raise refusal_at(self.first_row, f"{cause} {spreadsheet_advice()}")
