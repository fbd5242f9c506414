"""Answers slash commands within Discord's three seconds, deferring those that take longer."""

import asyncio
import logging
import time
from collections import deque
from typing import Any, cast
from weakref import WeakValueDictionary

from django.utils import translation
from django.utils.translation import gettext as _
from nextcord.utils import snowflake_time

from tomori.core.errors import NotAllowed, Refused
from tomori.core.text import shorten
from tomori.discord.events import CommandUsed, Payload
from tomori.discord.http import DiscordError, Http
from tomori.discord.messages import message_body
from tomori.discord.outbox_sender import InThread
from tomori.discord.slash import Reply, SlashCommand, built_in_commands, find_command, language_for
from tomori.servers.models import Server
from tomori.servers.permissions import Permission

logger = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 1.5
# Time enough to learn whether the answer is private.
LEAST_WAIT_SECONDS = 0.2
# The other database threads stay free for other servers' commands.
AT_ONCE_A_SERVER = 2
COMMAND, AUTOCOMPLETE = 2, 4
RESPOND, DEFER, SUGGEST = 4, 5, 8
EPHEMERAL = 64
ORIGINAL = "/messages/@original"


class Interactions:
    def __init__(self, http: Http, in_thread: InThread) -> None:
        self.http, self.in_thread = http, in_thread
        self.turns = WeakValueDictionary[int, asyncio.Semaphore]()
        # The gateway can repeat an event, and a command must not run twice.
        self.recent_ids: deque[str] = deque(maxlen=1000)

    async def answer(self, payload: Payload) -> None:
        if payload["type"] not in (COMMAND, AUTOCOMPLETE) or payload["id"] in self.recent_ids:
            return
        self.recent_ids.append(payload["id"])
        call = CommandUsed.from_payload(payload)
        try:
            if payload["type"] == AUTOCOMPLETE:
                await self.respond(payload, SUGGEST, {"choices": await self.in_thread(suggestions, call)})
            else:
                await self.reply(payload, call)
        except DiscordError as error:
            logger.warning("Discord refused the answer to /%s: %s", call.path, error)

    async def reply(self, payload: Payload, call: CommandUsed) -> None:
        """The clock covers the lookup too, since the database or its threads may be what is slow."""
        command = None if call.is_server_command else built_in_commands().get(call.path)

        async def find_and_run() -> tuple[Reply, bool]:
            nonlocal command
            command = command or await self.in_thread(find_command, call)
            async with self.turns.setdefault(call.server_id or call.member.id, asyncio.Semaphore(AT_ONCE_A_SERVER)):
                return cast(tuple[Reply, bool], await self.in_thread(run_command, command, call))

        running = asyncio.ensure_future(find_and_run())
        await asyncio.wait([running], timeout=_seconds_to_wait(call))
        if running.done() and not running.result()[0].file:
            reply, private = running.result()
            await self.respond(payload, RESPOND, _body(reply) | _flags(private))
        else:
            deferred_privately = command is None or command.private
            await self.respond(payload, DEFER, _flags(deferred_privately))
            reply, private = await running
            if private == deferred_privately:
                await self.webhook(payload, "PATCH", ORIGINAL, json=_body(reply), file=reply.file)
            else:
                # Deferring fixed who sees that message, so a refusal of a public command needs a new one.
                await self.webhook(payload, "DELETE", ORIGINAL)
                await self.webhook(payload, "POST", json=_body(reply) | _flags(private), file=reply.file)
        for more in reply.follow_ups:
            await self.webhook(payload, "POST", json=_body(more) | _flags(private))

    async def webhook(self, payload: Payload, method: str, path: str = "", **content: Any) -> None:
        await self.http.request(
            method,
            "/webhooks/{application_id}/{token}" + path,
            application_id=payload["application_id"],
            token=payload["token"],
            **content,
        )

    async def respond(self, payload: Payload, kind: int, data: Payload) -> None:
        await self.http.request(
            "POST",
            "/interactions/{interaction_id}/{token}/callback",
            json={"type": kind, "data": data},
            interaction_id=payload["id"],
            token=payload["token"],
        )


def _seconds_to_wait(call: CommandUsed) -> float:
    """Discord's three seconds began when it made the interaction's id, which may since have waited in the socket."""
    age = time.time() - snowflake_time(call.id).timestamp()
    # A clock that is minutes off says nothing about the wait.
    return max(LEAST_WAIT_SECONDS, DEFER_AFTER_SECONDS - age) if 0 < age < 3 else DEFER_AFTER_SECONDS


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


def suggestions(call: CommandUsed) -> list[dict[str, Any]]:
    with translation.override(language_for(call.locale)):
        try:
            options = _allowed(find_command(call), call).options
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
