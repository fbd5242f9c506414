from functools import partial

from graphs.custom_commands.invocation import answer
from graphs.custom_commands.models import CustomCommand
from tomori.discord.events import CommandUsed
from tomori.discord.slash import SlashCommand, finds_server_commands


@finds_server_commands
def custom_command(call: CommandUsed) -> SlashCommand | None:
    commands = CustomCommand.objects.select_related("server", "graph")
    command = commands.filter(server=call.server_id or 0, name=call.path, enabled=True).first()
    if command is None:
        return None
    return SlashCommand(command.name, command.description, partial(answer, command), private=command.private)
