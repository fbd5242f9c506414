from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.runtime import presses
from tomori.accounts.models import HostAccount
from tomori.discord.components import finds_components
from tomori.discord.events import CommandUsed
from tomori.discord.slash import Option, Reply, slash_command

SWITCH = Option(
    "rewards", _("Whether servers may send you DMs"), required=True, choices={"on": _("on"), "off": _("off")}
)


@slash_command("personal dms", _("Allow or stop DMs from rewards"), options=[SWITCH], private=True, anywhere=True)
def choose_dms(call: CommandUsed) -> Reply:
    accepts = call.options["rewards"] == "on"
    HostAccount.objects.update_or_create(pk=call.member.id, defaults={"accepts_reward_dms": accepts})
    if accepts:
        return Reply(gettext("Rewards, level-ups and custom commands may send you DMs again."))
    return Reply(
        gettext("No reward, level-up or custom command will DM you, on any server. You still get roles and XP.")
    )


finds_components(presses.find_handler)
