"""What all formats share: which column is which, and what an id looks like."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from graphs.document.curves import MAX_XP
from graphs.document.server_fields import SHORTEST_ID_DIGITS
from tomori.core.errors import Refused
from tomori.core.text import grouped, shorten, storable
from tomori.web.api import MAX_ID

MAX_ROWS = 1_000_000
MAX_COLUMNS = 1000
LONGEST_NAME = 100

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
SERVER_NAMES = ("guildid serverid", "guild server")

# Thousands in threes, or in India's twos, with one kind of separator. Decimals may follow if they are zeros.
GROUPED = re.compile(r"(\d+)(?:[.,]0{1,2})?|([1-9]\d{0,2}([,.'’٬_\s])(?:\d{2,3}\3)*\d{3})(?:(?!\3)[.,]0{1,2})?")
SCIENTIFIC = re.compile(r"[0-9][0-9.,]*e\+?[0-9]+", re.IGNORECASE)


class BadCell(Exception):
    pass


@dataclass(frozen=True)
class Columns:
    id: int
    xp: int | None
    level: int | None = None
    server: int | None = None


def plain_name(name: str) -> str:
    return _plain_name(name[:LONGEST_NAME])


@lru_cache(maxsize=1024)
def _plain_name(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


@lru_cache(maxsize=64)
def columns_named(names: tuple[str, ...]) -> Columns | None:
    """None if there is no id."""
    if (id_column := column_named(names, ID_NAMES)) is None:
        return None
    return Columns(id_column, *(column_named(names, ranks) for ranks in (XP_NAMES, LEVEL_NAMES, SERVER_NAMES)))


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


def unquoted(value: object) -> str:
    """An apostrophe or ="…" is how people tell a spreadsheet to leave a long number alone."""
    return str(value).strip().removeprefix("'").removeprefix("=").strip('"')


def whole_number(value: Any) -> int | None:
    """For ids and levels, which have no fractions, so that 1.234 can only mean what 1,234 does."""
    if type(value) is int:
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() and value <= MAX_XP else None
    text = str(value)
    if text.isdecimal() and len(text) < 30:
        return int(text)
    text = unquoted(text)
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


def refusal_at(row: int, cause: object) -> Refused:
    return Refused(_("Row %(row)d: %(cause)s") % {"row": row, "cause": cause}, row=row)


def too_many_rows() -> Refused:
    return Refused(_("An XP file may have at most %(rows)s rows. Split it.") % {"rows": grouped(MAX_ROWS)})
