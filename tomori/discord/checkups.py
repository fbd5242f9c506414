from collections.abc import Iterator

from tomori.core import leases
from tomori.discord.checklist import PORTAL, role_fault
from tomori.discord.connections import discord_connection, has_token
from tomori.discord.gateway import intents_missing_from
from tomori.discord.http import DiscordError
from tomori.discord.models import BotProcess, BotStatus, Shard
from tomori.discord.queue_ages import queue_ages
from tomori.discord.tokens import read_application
from tomori.ops.doctor import Finding
from tomori.servers.models import Server

LONGEST_WAIT_SECONDS = 300


def check_token() -> Iterator[Finding]:
    connection = discord_connection()
    if connection is None:
        yield Finding("Token", "off", "The bot uses the sandbox. For Discord, paste a token under “Connect Discord”.")
        return
    try:
        missing = intents_missing_from(read_application(connection))
    except DiscordError as error:
        if error.status == 401:
            advice = f"Discord refused it. Reset it on the Bot page at {PORTAL}, and set it again."
        else:
            advice = f"Discord cannot be reached ({error}). Check this machine's network."
        yield Finding("Token", "failed", advice)
        return
    yield Finding("Token", "ok", "Discord accepts it.")
    if missing:
        yield Finding("Intents", "failed", f"Turn on {' and '.join(missing)} on the Bot page at {PORTAL}.")
    else:
        yield Finding("Intents", "ok", "Both privileged intents are on.")


def check_bot() -> Iterator[Finding]:
    status = BotStatus.current()
    if not status.is_running:
        yield Finding("Bot", "failed", "It is not running. Start `tomori serve`, or `tomori bot` beside the workers.")
    elif status.state != BotStatus.State.CONNECTED:
        cause = f"{BotStatus.State(status.state).label}. {status.detail}"
        yield Finding("Bot", "failed", f"It runs but is not connected: {cause} Fix that, and restart it.")
    else:
        yield Finding("Bot", "ok", f"Connected as {status.bot_name}.")


def check_shards() -> Iterator[Finding]:
    shards = Shard.objects.filter(is_sandbox=not has_token())
    owned = shards.filter(owner__in=BotProcess.objects.filter(leases.unexpired()))
    if owned and len(owned) < len(shards):
        advice = "A running bot takes them over within seconds. If this stays, read the bots' logs."
        yield Finding("Shards", "failed", f"{len(shards) - len(owned)} of {len(shards)} have no bot. {advice}")


def check_queues() -> Iterator[Finding]:
    ages = queue_ages()
    told = f"The oldest event from Discord has waited {ages.inbox} s, and the oldest write to it {ages.outbox} s."
    if max(ages) > LONGEST_WAIT_SECONDS:
        yield Finding("Queues", "failed", f"{told} Read the bot's log for trouble with the database or with Discord.")
    else:
        yield Finding("Queues", "ok", told)


def check_roles() -> Iterator[Finding]:
    servers = Server.objects.filter(has_bot=True, team__isnull=False, is_sandbox=not has_token())
    faults = [fault for server in servers if (fault := role_fault(server))]
    for fault in faults:
        fix = "In Server Settings → Roles, give the bot's role Manage Roles and drag it above the reward roles."
        yield Finding("Role position", "failed", f"{fault} {fix}")
    if not servers:
        yield Finding("Role position", "off", "No team has a server with the bot in it. Follow “Connect Discord”.")
    elif not faults:
        yield Finding("Role position", "ok", f"The bot can hand out roles in every claimed server ({len(servers)}).")


checkups = [check_token, check_bot, check_shards, check_queues, check_roles]
