"""Tells Discord a server's commands, only when they differ from what it was last told: it allows 200 new ones a day."""

from uuid import uuid4

from django.db import transaction
from django.utils.translation import gettext as _

from graphs.custom_commands.definitions import definitions_of
from graphs.custom_commands.models import Registration
from graphs.document.graph import Json
from tomori.discord import outbox
from tomori.discord.models import OutboxItem
from tomori.discord.refusals import explain
from tomori.servers.models import Server

NO_ACCESS = 50001


def lock(server: Server) -> Registration:
    return Registration.objects.select_for_update().get_or_create(server=server)[0]


@transaction.atomic
def register(server: Server, *, retry: bool = False) -> None:
    told = lock(server)
    server = Server.objects.get(pk=server.pk)
    wanted = definitions_of(server.custom_commands.filter(enabled=True)) if server.team_id else []
    # Discord forgets a bot's commands when it is removed from the server.
    joined_at = server.members.filter(account_id=server.bot_id or 0).values_list("joined_at", flat=True).first()
    stay = f"{server.bot_id} {joined_at}"
    is_known = wanted == told.definitions and (stay == told.bot_stay or not wanted)
    if not server.has_bot or (is_known and not (retry and _has_failed(told))):
        return
    outbox.cancel(OutboxItem.objects.filter(pk=told.effect_id or 0))
    told.definitions, told.bot_stay = wanted, stay
    told.effect = outbox.set_commands(f"commands:{uuid4()}", server, wanted)
    told.save()


def _has_failed(told: Registration) -> bool:
    return told.effect is not None and told.effect.state == OutboxItem.State.FAILED


def state_of(server: Server) -> Json:
    effect = OutboxItem.objects.filter(pk__in=Registration.objects.filter(server=server).values("effect")).first()
    if not server.has_bot:
        return {"state": "no_bot", "detail": ""}
    if effect and effect.state == OutboxItem.State.FAILED:
        no_access = _("The bot may not add commands to this server. Invite it again from “Connect Discord”.")
        return {"state": "failed", "detail": no_access if effect.error_code == NO_ACCESS else explain(effect)}
    return {"state": "sending" if effect and effect.settled_at is None else "live", "detail": ""}
