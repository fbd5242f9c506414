"""Amounts of XP as people write them. Whether 12.125 is twelve or twelve thousand depends on its column."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from graphs.document.curves import MAX_XP
from graphs.levels.transfer.cells import BadCell, shown, unquoted
from tomori.core.text import grouped

NO_VALUE = {"", "-", "n/a", "#n/a", "null", "none"}
AMBIGUOUS = re.compile(r"([1-9]\d{0,2})([.,])(\d{3})")
# Thousands in threes, or in India's twos, with one kind of separator. Decimals may follow.
NUMBER = re.compile(
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<thousands>[,.'’٬_\s])(?:\d{2,3}(?P=thousands))*\d{3})(?:(?P<point>[.,])\d+)?"
)
UNROUNDED = re.compile(r"([1-9])[.,]([0-9]{1,14})[eE]\+?([0-9]{1,2})")
OTHER = {".": ",", ",": "."}


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, str) and len(value) < 60 and value.strip().casefold() in NO_VALUE)


@dataclass
class AmountColumn:
    """What the amounts so far have shown about the column. Fractions of XP are dropped."""

    delimiter: str = ""
    decimal_points: set[str] = field(default_factory=set)
    thousands_separators: set[str] = field(default_factory=set)
    has_ungrouped_thousands: bool = False
    has_fractions: bool = False

    def read(self, value: Any) -> int | None:
        """None if only the whole column can tell, for which see `settle`."""
        if type(value) is int:
            number = value
        elif isinstance(value, float) and math.isfinite(value):
            number, self.has_fractions = math.floor(value), self.has_fractions or not value.is_integer()
        elif isinstance(value, str) and value.isdecimal() and len(value) < 30:
            number = int(value)
            self.has_ungrouped_thousands |= number >= 1000
        elif AMBIGUOUS.fullmatch(text := unquoted(value)):
            return None
        else:
            number = self._read_text(text)
        if not 0 <= number <= MAX_XP:
            message = _("The XP “%(xp)s” is not a number from 0 to %(most)s.")
            raise BadCell(message % {"xp": shown(value), "most": grouped(MAX_XP)})
        return number

    def _read_text(self, text: str) -> int:
        """-1 if it is no amount."""
        # 2.25198E+05 still has all its digits. 2.25E+05 has lost some.
        if exponent := UNROUNDED.fullmatch(text):
            digits, power = exponent[1] + exponent[2], int(exponent[3])
            return int(digits[: power + 1]) if len(digits) > power else -1
        found = NUMBER.fullmatch(text) if len(text) < 60 else None
        if not found or (found["point"] and found["point"] == found["thousands"]):
            return -1
        number = int("".join(filter(str.isdecimal, found["whole"])))
        self.decimal_points.update(found["point"] or "")
        self.thousands_separators.update(found["thousands"] or "")
        self.has_ungrouped_thousands |= number >= 1000 and not found["thousands"]
        self.has_fractions |= bool(text[found.end("whole") + 1 :].strip("0"))
        return number

    def settle(self, value: Any) -> int:
        found = AMBIGUOUS.fullmatch(unquoted(value))
        assert found
        before, mark, after = found.groups()
        if self._is_decimal_point(mark, found[0]):
            self.has_fractions |= int(after) > 0
            return int(before)
        return int(before + after)

    def _is_decimal_point(self, mark: str, example: str) -> bool:
        is_point = mark in self.decimal_points or bool(self.thousands_separators - {mark})
        is_separator = mark in self.thousands_separators or OTHER[mark] in self.decimal_points
        if is_point != is_separator:
            return is_point
        # Spreadsheets part cells with semicolons where the decimal point is a comma.
        usual_point = "," if self.delimiter == ";" else "."
        if not is_point and mark != usual_point:
            return False
        if not is_point and self.has_ungrouped_thousands:
            return True
        message = _(
            "The XP “%(xp)s” could be %(small)s and a fraction, or %(large)s, and the rest of the column does not "
            "tell. Save the column as whole numbers with no separator."
        )
        raise BadCell(message % {"xp": example, "small": example[:-4], "large": example.replace(mark, "")})
