from graphs.custom_commands.registration import register
from tomori.discord.events import ServerSeen
from tomori.discord.inbox import listens_to
from tomori.servers.models import Server


@listens_to(ServerSeen)
def catch_up(seen: list[ServerSeen]) -> None:
    for server in Server.objects.filter(pk__in=[each.server_id for each in seen], command_registration__isnull=False):
        register(server, retry=True)
