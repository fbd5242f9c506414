"""Tells the bot's chat which of the server's own commands the speaker may use."""

from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.options import rules_of
from graphs.document.graph import Json
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server


def command_facts(server: Server, account_id: int) -> Json:
    if not (commands := configuration_of(server.pk).get(_enabled_commands)):
        return {}
    role_ids = server.members.filter(account_id=account_id).values_list("role_ids", flat=True).first() or []
    usable = (each for each in commands if not rules_of(each).refusal(role_ids, str))
    return {"commands_the_speaker_can_use": [f"{each}: {each.description}" for each in usable]}


def _enabled_commands(server: Server) -> list[CustomCommand]:
    return list(server.custom_commands.filter(enabled=True))


finders = [command_facts]
