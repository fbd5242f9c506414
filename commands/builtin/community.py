from django.utils.translation import gettext_lazy

from commands.tools import Toolkit

COMMUNITY = Toolkit(
    gettext_lazy("Community"),
    gettext_lazy("Reads what happened on this server, to report on it and sum it up."),
    [],
)
