"""A length of time is stored as a number and a unit, such as "90m" or "7d"."""

import re
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.document.fields import BadValue, Field
from graphs.document.graph import Json
from graphs.document.scope import Scope

MINUTE, HOUR, DAY = 60, 3600, 86400
UNITS = {"w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "s": 1}
LONGEST = 3650 * DAY
# In English, Portuguese and French.
SPELLINGS = {
    "w": "w|weeks?|semanas?|semaines?",
    "d": "d|days?|dias?|j|jours?",
    "h": "h|hrs?|hours?|horas?|heures?",
    "m": "m|mins?|minutes?|minutos?",
    "s": "s|secs?|seconds?|segundos?|secondes?",
}
WRITTEN = re.compile(rf"([0-9]{{1,9}})\s?(?:{'|'.join(f'(?P<{unit}>{words})' for unit, words in SPELLINGS.items())})")


def written(seconds: int) -> str:
    """In the largest unit, up to days, that loses nothing."""
    unit = next(unit for unit in "dhms" if seconds % UNITS[unit] == 0)
    return f"{seconds // UNITS[unit]}{unit}"


def in_words(seconds: int) -> str:
    text = written(seconds)
    count = int(text[:-1])
    return {
        "d": ngettext("%(count)d day", "%(count)d days", count),
        "h": ngettext("%(count)d hour", "%(count)d hours", count),
        "m": ngettext("%(count)d minute", "%(count)d minutes", count),
        "s": ngettext("%(count)d second", "%(count)d seconds", count),
    }[text[-1]] % {"count": count}


def just_under(seconds: int) -> int:
    """A round length a little shorter: 6 days for 7, and 23 hours for one."""
    return seconds - next((UNITS[unit] for unit in "dhm" if seconds % UNITS[unit] == 0 and seconds > UNITS[unit]), 1)


class DurationField(Field[int]):
    """On a card it reads as seconds."""

    kind = "duration"

    def load(self, stored: Any) -> int:
        return int(stored[:-1]) * UNITS[stored[-1]]

    def clean(self, value: Any, scope: Scope) -> str:
        found = WRITTEN.fullmatch(value.strip().lower()) if isinstance(value, str) else None
        stored = f"{int(found[1])}{found.lastgroup}" if found else "0s"
        if not 0 < self.load(stored) <= LONGEST:
            raise BadValue("invalid", _("Give a whole number and a unit, such as 30m, 12h or 7d, up to ten years."))
        return stored

    def show(self, stored: Any, scope: Scope) -> str:
        try:
            return in_words(self.load(self.clean(stored, scope)))
        except BadValue:
            return str(stored)

    def schema(self, scope: Scope) -> Json:
        return {"type": "string", "pattern": f"^[1-9][0-9]{{0,5}}[{''.join(UNITS)}]$"}

    def hint(self) -> str:
        return "30m|2h|7d…"
