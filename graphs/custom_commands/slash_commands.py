from functools import partial

from graphs.cards.interactions import ShowForm
from graphs.custom_commands.invocation import answer
from graphs.custom_commands.models import CustomCommand
from graphs.runtime.versions import live_graph
from tomori.discord.events import CommandUsed
from tomori.discord.slash import SlashCommand, finds_server_commands


@finds_server_commands
def custom_command(call: CommandUsed) -> SlashCommand | None:
    commands = CustomCommand.objects.select_related("server", "graph")
    command = commands.filter(server=call.server_id or 0, name=call.path, enabled=True).first()
    if command is None:
        return None
    opens_form = command.graph is not None and any(
        card.type == ShowForm.type for card in live_graph(command.graph).cards
    )
    handler = partial(answer, command)
    return SlashCommand(command.name, command.description, handler, private=command.private, opens_form=opens_form)
