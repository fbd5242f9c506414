"""Tells the bot's chat which of the server's own commands the speaker may use."""

from graphs.custom_commands.usable import enabled_commands, usable_with
from graphs.document.graph import Json
from tomori.servers.models import Server


def command_facts(server: Server, account_id: int) -> Json:
    if not (commands := enabled_commands(server.pk)):
        return {}
    role_ids = server.members.filter(account_id=account_id).values_list("role_ids", flat=True).first() or []
    return {"commands_the_speaker_can_use": [f"{each}: {each.description}" for each in usable_with(commands, role_ids)]}


finders = [command_facts]
