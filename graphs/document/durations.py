"""A length of time is stored as a number and a unit, such as "90m" or "7d"."""

import re
from datetime import timedelta
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.fields import BadValue, Field
from graphs.document.formulas import SECONDS_IN
from graphs.document.graph import Json
from graphs.document.scope import Scope
from graphs.document.values import Typed, ValueType

MINUTE, HOUR, DAY = 60, 3600, 86400
LONGEST = 3650 * DAY
# In English, Portuguese and French.
SPELLINGS = {
    "w": "w|weeks?|semanas?|semaines?",
    "d": "d|days?|dias?|j|jours?",
    "h": "h|hrs?|hours?|horas?|heures?",
    "m": "m|mins?|minutes?|minutos?",
    "s": "s|secs?|seconds?|segundos?|secondes?",
}
UNIT = "|".join(f"(?P<{unit}>{words})" for unit, words in SPELLINGS.items())
WRITTEN = re.compile(rf"([0-9]{{1,9}})\s?(?:{UNIT})")
# One part of a length as a member types it: "1.5 hours", or the "1h" and "30m" of "1h30m".
PART = re.compile(rf"([0-9]{{1,9}}(?:[.,][0-9]{{1,3}})?)\s*(?:{UNIT})(?![^\W\d])")
JOINING_WORDS = re.compile(r"\b(?:in|and|em|e|dans|et|daqui a)\b|[,\s]")


def read_duration(text: str) -> timedelta | None:
    """Such as "90m", "1h30" or "in 2 days and 3 hours"."""
    text = re.sub(r"(?<=[0-9]h)([0-5][0-9])$", r"\1m", text[:101].strip().lower())
    parts = list(PART.finditer(text))
    if not parts or len(text) > 100 or JOINING_WORDS.sub("", PART.sub(" ", text)):
        return None
    seconds = round(sum(float(part[1].replace(",", ".")) * SECONDS_IN[str(part.lastgroup)] for part in parts))
    return timedelta(seconds=seconds) if seconds <= LONGEST else None


def written(seconds: int) -> str:
    """In the largest unit, up to days, that loses nothing."""
    unit = next(unit for unit in "dhms" if seconds % SECONDS_IN[unit] == 0)
    return f"{seconds // SECONDS_IN[unit]}{unit}"


def in_words(seconds: int) -> str:
    """In one unit where that is short, as "36 hours" is, and otherwise in as many as it takes."""
    if seconds < 0:
        return f"-{in_words(-seconds)}"
    text = written(seconds) if seconds else "0s"
    count = int(text[:-1])
    if count > 180 and text[-1] != "d":
        unit = next(unit for unit in (DAY, HOUR, MINUTE) if seconds > unit)
        return f"{in_words(seconds - seconds % unit)} {in_words(seconds % unit)}"
    return {
        "d": ngettext("%(count)d day", "%(count)d days", count),
        "h": ngettext("%(count)d hour", "%(count)d hours", count),
        "m": ngettext("%(count)d minute", "%(count)d minutes", count),
        "s": ngettext("%(count)d second", "%(count)d seconds", count),
    }[text[-1]] % {"count": count}


def just_under(seconds: int) -> int:
    """A round length a little shorter: 6 days for 7, and 23 hours for one."""
    return seconds - next(
        (SECONDS_IN[unit] for unit in "dhm" if seconds % SECONDS_IN[unit] == 0 and seconds > SECONDS_IN[unit]), 1
    )


class DurationField(Field[int]):
    """On a card it reads as seconds. Outside a run, a formula reads as one day."""

    kind = "duration"
    takes_formula, result_type = True, ValueType.DURATION

    def load(self, stored: Any) -> int:
        return DAY if self.is_formula(stored) else int(stored[:-1]) * SECONDS_IN[stored[-1]]

    def from_result(self, result: Typed) -> int:
        """A time that has passed ends at once. It must not read as "no limit"."""
        seconds = max(1, round(result.or_empty.total_seconds()))
        if seconds > LONGEST:
            raise RunFailed(failures.OUT_OF_RANGE, field=str(self.label), low="1s", high=written(LONGEST))
        return int(seconds)

    def clean(self, value: Any, scope: Scope) -> str:
        if self.is_formula(value):
            return self.clean_formula(value)
        found = WRITTEN.fullmatch(value.strip().lower()) if isinstance(value, str) else None
        stored = f"{int(found[1])}{found.lastgroup}" if found else "0s"
        if not 0 < self.load(stored) <= LONGEST:
            raise BadValue("invalid", _("Give a whole number and a unit, such as 30m, 12h or 7d, up to ten years."))
        return stored

    def show(self, stored: Any, scope: Scope) -> str:
        try:
            return str(stored) if self.is_formula(stored) else in_words(self.load(self.clean(stored, scope)))
        except BadValue:
            return str(stored)

    def schema(self, scope: Scope) -> Json:
        return {"type": "string", "pattern": f"^[1-9][0-9]{{0,5}}[{''.join(SECONDS_IN)}]$"}

    def hint(self) -> str:
        return "30m|2h|7d…"
