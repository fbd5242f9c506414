from collections.abc import Collection

from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.options import rules_of
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server


def enabled_commands(server_id: int) -> list[CustomCommand]:
    return configuration_of(server_id).get(_enabled_commands)


def usable_with(commands: list[CustomCommand], role_ids: Collection[int]) -> list[CustomCommand]:
    return [each for each in commands if not rules_of(each).refusal(role_ids, str)]


def _enabled_commands(server: Server) -> list[CustomCommand]:
    return list(server.custom_commands.filter(enabled=True))
