from django.utils.translation import gettext_lazy

from commands.builtin.checking import check
from commands.tools import Command, Toolkit

GRAPHS = Toolkit(
    gettext_lazy("Graphs"),
    gettext_lazy("Reads the graph on screen and its run log, to explain it, check it and try it out."),
    [Command("check", gettext_lazy("Finds this graph's problems and proposes a fix."), check)],
)
