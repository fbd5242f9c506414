"""/personal leaderboard: a member's choice to stay off the public leaderboard pages."""

from django.utils.translation import gettext, gettext_lazy

from tomori.accounts.models import HostAccount
from tomori.discord.events import CommandUsed
from tomori.discord.slash import Option, Reply, slash_command

SWITCH = Option(
    "public",
    gettext_lazy("Whether web pages that anyone can open may list you"),
    required=True,
    choices={"on": gettext_lazy("on"), "off": gettext_lazy("off")},
)


@slash_command(
    "personal leaderboard",
    gettext_lazy("Keep yourself off public leaderboard pages"),
    options=[SWITCH],
    private=True,
    anywhere=True,
)
def choose_public(call: CommandUsed) -> Reply:
    is_listed = call.options["public"] == "on"
    HostAccount.objects.update_or_create(pk=call.member.id, defaults={"on_public_leaderboards": is_listed})
    if is_listed:
        return Reply(gettext("A server's public leaderboard page may list you again."))
    return Reply(gettext("No public leaderboard page will list you, for any server. In Discord, nothing changes."))
