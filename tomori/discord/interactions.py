"""Answers slash commands within Discord's three seconds, deferring those that take longer."""

import asyncio
import logging
from collections import deque
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from tomori.discord.delivery import InThread
from tomori.discord.events import CommandUsed, Payload
from tomori.discord.http import DiscordError, Http
from tomori.discord.messages import message_body
from tomori.discord.slash import Reply, SlashCommand, find_command, language_for
from tomori.errors import NotAllowed, Refused
from tomori.servers.models import Server
from tomori.servers.permissions import Permission
from tomori.text import shorten

logger = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 1.5
COMMAND, AUTOCOMPLETE = 2, 4
RESPOND, DEFER, SUGGEST = 4, 5, 8
EPHEMERAL = 64


class Interactions:
    def __init__(self, http: Http, in_thread: InThread) -> None:
        self.http, self.in_thread = http, in_thread
        # The gateway can repeat an event, and a command must not run twice.
        self.recent_ids: deque[str] = deque(maxlen=1000)

    async def answer(self, payload: Payload) -> None:
        if payload["type"] not in (COMMAND, AUTOCOMPLETE) or payload["id"] in self.recent_ids:
            return
        self.recent_ids.append(payload["id"])
        deadline = asyncio.get_running_loop().time() + DEFER_AFTER_SECONDS
        call = CommandUsed.from_payload(payload)
        try:
            command = await self.in_thread(find_command, call)
            if payload["type"] == AUTOCOMPLETE:
                await self.respond(payload, SUGGEST, {"choices": await self.in_thread(suggestions, command, call)})
            else:
                await self.reply(payload, command, call, deadline)
        except DiscordError as error:
            logger.warning("Discord refused the answer to /%s: %s", call.path, error)

    async def reply(self, payload: Payload, command: SlashCommand | None, call: CommandUsed, deadline: float) -> None:
        running = asyncio.ensure_future(self.in_thread(run_command, command, call))
        await asyncio.wait([running], timeout=max(0, deadline - asyncio.get_running_loop().time()))
        if running.done() and not running.result()[0].file:
            reply, private = running.result()
            await self.respond(payload, RESPOND, _body(reply) | _flags(private))
            return
        await self.respond(payload, DEFER, _flags(command is None or command.private))
        reply, _private = await running
        await self.http.request(
            "PATCH",
            "/webhooks/{webhook_id}/{webhook_token}/messages/@original",
            json=_body(reply),
            file=reply.file,
            webhook_id=payload["application_id"],
            webhook_token=payload["token"],
            channel_id=payload["id"],
        )

    async def respond(self, payload: Payload, kind: int, data: Payload) -> None:
        # nextcord queues requests by channel id. A made-up one keeps these from waiting for each other.
        await self.http.request(
            "POST",
            "/interactions/{interaction_id}/{token}/callback",
            json={"type": kind, "data": data},
            interaction_id=payload["id"],
            token=payload["token"],
            channel_id=payload["id"],
        )


def _body(reply: Reply) -> Payload:
    return message_body(reply.content, embeds=reply.embeds, ping=reply.ping)


def _flags(private: bool) -> Payload:
    return {"flags": EPHEMERAL} if private else {}


def run_command(command: SlashCommand | None, call: CommandUsed) -> tuple[Reply, bool]:
    """The reply, and whether only the caller should see it."""
    with translation.override(language_for(call.locale)):
        try:
            command = _allowed(command, call)
            return command.handler(call), command.private
        except Refused as refusal:
            return Reply(str(refusal)), True
        except Exception:
            logger.exception("/%s failed", call.path)
            return Reply(_("Something went wrong on our side. Please try again.")), True


def suggestions(command: SlashCommand | None, call: CommandUsed) -> list[dict[str, Any]]:
    with translation.override(language_for(call.locale)):
        try:
            options = _allowed(command, call).options
        except Refused:
            return []
        suggest = next((option.suggest for option in options if option.name == call.typing_in), None)
        found = list(suggest(call).items()) if suggest else []
        return [{"name": shorten(label, 100), "value": value} for value, label in found[:25]]


def _allowed(command: SlashCommand | None, call: CommandUsed) -> SlashCommand:
    if command is None:
        raise Refused(_("This command no longer exists."))
    if not command.anywhere and not is_claimed(call.server_id):
        raise Refused(
            _("No team has claimed this server yet. Someone with Manage Server can start with /dashboard.")
            if call.server_id
            else _("This command works only in a server.")
        )
    if not may_use(command, call):
        raise NotAllowed(_("You do not have the permission that this command needs."))
    return command


def is_claimed(server_id: int | None) -> bool:
    return Server.objects.filter(pk=server_id or 0, team__isnull=False).exists()


def may_use(command: SlashCommand, call: CommandUsed) -> bool:
    return not command.needs or bool(call.permissions & (command.needs | Permission.ADMINISTRATOR))
