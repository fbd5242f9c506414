"""How much XP each level takes. One polynomial with a rounding step covers every bot that people come from."""

import math
import re
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_LEVEL = 10_000
MAX_XP = 10**15
MAX_COEFFICIENTS = 5
COEFFICIENT = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,20}|/[1-9][0-9]{0,5})?")


@dataclass(frozen=True)
class Curve:
    """Level L takes c₀ + c₁L + c₂L² + … XP in all, to the nearest `rounding`. Level 0 takes none.

    The coefficients are text, such as "22.5" or "5/3", so that no level is off by one through floating point.
    """

    coefficients: tuple[str, ...]
    rounding: int = 1
    max_level: int = MAX_LEVEL

    @cached_property
    def totals(self) -> Sequence[int]:
        """By level, up to the highest that can be reached."""
        return _totals(self)

    @property
    def top_level(self) -> int:
        return len(self.totals) - 1

    def xp_for(self, level: int) -> int:
        return self.totals[min(level, self.top_level)]

    def level_at(self, xp: int) -> int:
        return bisect_right(self.totals, xp) - 1

    def check(self) -> None:
        if not 1 <= len(self.coefficients) <= MAX_COEFFICIENTS or not all(
            isinstance(each, str) and COEFFICIENT.fullmatch(each) for each in self.coefficients
        ):
            raise ValidationError(_("Give up to five numbers, each written like 50, -2.5 or 5/3."))
        if self.top_level == 0:
            raise ValidationError(_("Nobody could reach level 1 on this curve. Use smaller numbers."))
        for level in range(1, len(self.totals)):
            if self.totals[level] <= self.totals[level - 1]:
                message = _("Each level must take more XP than the one before, and level %(level)d does not.")
                raise ValidationError(message % {"level": level})


@lru_cache(maxsize=128)
def _totals(curve: Curve) -> Sequence[int]:
    fractions = [Fraction(each) / curve.rounding for each in reversed(curve.coefficients)]
    denominator = math.lcm(*(each.denominator for each in fractions))
    numerators = [int(each * denominator) for each in fractions]
    totals = array("q", [0])
    for level in range(1, curve.max_level + 1):
        scaled = 0
        for numerator in numerators:
            scaled = scaled * level + numerator
        total = (2 * scaled + denominator) // (2 * denominator) * curve.rounding
        if total > MAX_XP:
            break
        totals.append(max(total, 0))
    return totals


MEE6 = Curve(("0", "455/6", "22.5", "5/3"))

PRESETS = {
    "mee6": MEE6,
    "arcane": Curve(("0", "25", "50")),
    "lurkr": Curve(("150", "-100", "50")),
    "amari": Curve(("55", "-40", "20")),
    "polaris": Curve(("0", "100", "50", "1"), rounding=100),
    "levelup": Curve(("0", "0", "100")),
}

PRESET_NAMES = {
    "mee6": "MEE6, Carl-bot, Experienced",
    "arcane": "Arcane",
    "lurkr": "Lurkr",
    "amari": "Amari",
    "polaris": "Polaris",
    "levelup": "LevelUp (Red)",
}


def preset_of(curve: Curve) -> str | None:
    shape = Curve(curve.coefficients, curve.rounding)
    return next((name for name, preset in PRESETS.items() if preset == shape), None)
