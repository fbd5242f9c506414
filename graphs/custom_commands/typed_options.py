"""Discord has no option for a date or a duration, so members type these as text."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from graphs.document.durations import read_duration
from graphs.document.values import FIRST_YEAR, LAST_YEAR
from tomori.core.errors import Refused

MAX_TYPED = 100
LANGUAGES = ["en", "pt", "fr"]


def typed_duration(option: str, text: str) -> timedelta:
    if not (duration := read_duration(text)):
        message = _("“%(option)s” needs a length of time, such as 30m, 2 hours or 1d 12h, up to ten years.")
        raise Refused(message % {"option": option})
    return duration


def typed_date(option: str, text: str, *, now: datetime, zone: ZoneInfo, locale: str) -> datetime:
    """In the server's time zone. A date without a year is its next one. 3/4 is March 4 only in American English."""
    # Imported here, because it takes a quarter of a second and 15 MB.
    import dateparser

    text = text.strip()
    is_year_first = text[:4].isdigit()
    date = None
    if len(text) <= MAX_TYPED and not text.isdigit():
        date = dateparser.parse(
            text,
            languages=sorted(LANGUAGES, key=lambda language: not locale.startswith(language)),
            settings={
                "DATE_ORDER": "YMD" if is_year_first else "MDY" if locale == "en-US" else "DMY",
                "PREFER_DATES_FROM": "future",
                "PREFER_DAY_OF_MONTH": "first",
                "RELATIVE_BASE": now.astimezone(zone).replace(tzinfo=None, microsecond=0),
                "TIMEZONE": zone.key,
                "PARSERS": ["relative-time", "absolute-time"],
            },
        )
    if date is None or not FIRST_YEAR <= date.year <= LAST_YEAR:
        message = _("“%(option)s” needs a date, such as 14 March, tomorrow 18:00 or 2030-12-25.")
        raise Refused(message % {"option": option})
    return (date if date.tzinfo else date.replace(tzinfo=zone)).astimezone(UTC)
