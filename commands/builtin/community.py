from django.utils.translation import gettext_lazy as _

from commands.builtin.summary import summarize
from commands.builtin.weekly import weekly_report
from commands.tools import Command, Toolkit

COMMUNITY = Toolkit(
    _("Community"),
    _("Reads what happened on this server, to report on it and sum it up."),
    [
        Command("weekly-report", _("Reports the last seven days: top members, level-ups, rewards."), weekly_report),
        Command("summarize", _("Sums up a public Discord channel or thread."), summarize, subject="its name"),
    ],
)
