from django.utils.translation import gettext, gettext_lazy

from tomori.accounts import personal  # noqa: F401  Importing it declares its commands.
from tomori.accounts.linking import remember_account
from tomori.discord.connections import is_in_sandbox
from tomori.discord.events import CommandUsed
from tomori.discord.slash import Reply, command_group, slash_command
from tomori.teams.links import Purpose, make_link

command_group("personal", gettext_lazy("Your own settings and data. Only you see the replies"))


@slash_command("dashboard", gettext_lazy("Get a private link to the dashboard"), private=True, anywhere=True)
def dashboard(call: CommandUsed) -> Reply:
    if is_in_sandbox(call.server_id or call.channel_id or call.member.id):
        return Reply(gettext("People in the sandbox cannot sign in. On real Discord, this gives a one-time link."))
    link = make_link(Purpose.DISCORD, account=remember_account(call.member.id, call.member.username))
    text = gettext(
        "This link signs you in, or links this account if you are signed in. It works once, for 15 minutes. Do not "
        "share it."
    )
    return Reply(f"{text}\n<{link}>")
