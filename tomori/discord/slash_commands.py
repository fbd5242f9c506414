from django.conf import settings
from django.utils.translation import gettext, gettext_lazy

from tomori.core.offers import collect
from tomori.discord.events import CommandUsed
from tomori.discord.interactions import is_claimed, may_use
from tomori.discord.slash import Reply, built_in_commands, command_group, slash_command

command_group("support", gettext_lazy("Get help with the bot"))


@slash_command("help", gettext_lazy("What the bot can do here"), private=True, anywhere=True)
def help_(call: CommandUsed) -> Reply:
    """An app adds a paragraph through `help_notes` in its `slash_commands.py`, or a function in `server_help`."""
    claimed = is_claimed(call.server_id)
    lines = [
        f"`/{path}` {command.description}"
        for path, command in sorted(built_in_commands().items())
        if (command.anywhere or claimed) and may_use(command, call)
    ]
    own = [write(call) for write in collect("slash_commands", "server_help")] if claimed else []
    paragraphs = ["\n".join(lines), *map(str, collect("slash_commands", "help_notes")), *own]
    return Reply.in_parts("\n\n".join(filter(None, paragraphs)))


@slash_command("support discord", gettext_lazy("Get a link to the support server"), private=True, anywhere=True)
def support(call: CommandUsed) -> Reply:
    return Reply(
        settings.SUPPORT_URL or gettext("Whoever runs this bot has not set a support server. Ask this server's admins.")
    )
