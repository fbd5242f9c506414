from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.schedules import CronField, TimezoneField, schedule_in_words
from graphs.language.catalogue import Boundaries, Trigger, card
from graphs.language.events import SCHEDULE, Event
from graphs.language.samples import TEXT


def schedule_key(cron: str, timezone: str) -> str:
    """An event's text, by which the cards with this schedule know it."""
    return f"{cron}|{timezone}"


@card(
    "schedule", label=_("Schedule"), icon="🕘", help=_("A time comes. It has no member, until “For each” picks some.")
)
class OnSchedule(Trigger):
    event = SCHEDULE
    has_channel = has_member = False
    example = {TEXT: ""}
    fixed = (TEXT,)
    cron = CronField(_("When"))
    timezone = TimezoneField(_("Time zone"), required=False, help=_("Empty means the server's."))

    @property
    def key(self) -> str:
        return schedule_key(self.cron, self.timezone or "")

    def matches(self, event: Event) -> bool:
        return event.text == self.key

    def boundaries(self) -> Boundaries:
        return {TEXT: [self.key]}

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        cron, _bar, timezone = values.get(TEXT, "").partition("|")
        if not cron:
            return gettext("A schedule is due")
        when = schedule_in_words(cron) + (f" ({timezone})" if timezone else "")
        return gettext("The schedule “%(when)s” is due") % {"when": when}
