from functools import partial

from django.utils.translation import gettext

from graphs.cards.interactions import ShowForm
from graphs.custom_commands.invocation import answer
from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.usable import enabled_commands, usable_with
from graphs.runtime.live_graphs import live_graph
from tomori.discord.events import CommandUsed
from tomori.discord.markdown import escape_name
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


def list_usable_commands(call: CommandUsed) -> str:
    usable = usable_with(enabled_commands(call.server_id or 0), call.member.role_ids)
    lines = [f"`{each}` {escape_name(each.description)}" for each in usable]
    return "\n".join(["### " + gettext("This server's own commands"), *lines]) if lines else ""


server_help = [list_usable_commands]
