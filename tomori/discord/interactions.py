"""Answers slash commands, buttons, menus and forms within Discord's three seconds, deferring those that take longer."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast
from weakref import WeakValueDictionary

from django.utils import translation
from django.utils.translation import gettext as _

from tomori.core.errors import NotAllowed, Refused
from tomori.core.text import shorten
from tomori.discord import provisional_ids
from tomori.discord.components import ComponentHandler, find_handler
from tomori.discord.events import CommandUsed, ComponentUsed, Payload, timestamp_of
from tomori.discord.http import DiscordError, Http
from tomori.discord.messages import File, message_body
from tomori.discord.outbox_sender import InThread
from tomori.discord.responses import SUGGEST, Response
from tomori.discord.slash import Reply, SlashCommand, built_in_commands, find_command, language_for
from tomori.servers.models import Server
from tomori.servers.permissions import Permission

logger = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 1.5
# Time enough to learn whether the answer is private.
LEAST_WAIT_SECONDS = 0.2
# The other database threads stay free for other servers' commands.
AT_ONCE_A_SERVER = 2
# What is left of the three seconds after a deferral would have gone out, less the time that the answer travels.
FORM_GRACE_SECONDS = 1
MADE_WITHIN_SECONDS = 20
DRAWN_WITHIN_SECONDS = 6
COMMAND, COMPONENT, AUTOCOMPLETE, FORM = 2, 3, 4, 5

Call = CommandUsed | ComponentUsed
Answerer = SlashCommand | ComponentHandler

# Apart from the database's threads, so that a slow avatar holds up no role and no other command.
drawing_threads = ThreadPoolExecutor(2, "bot-drawing")


class Interactions:
    def __init__(self, http: Http, in_thread: InThread) -> None:
        self.http, self.in_thread = http, in_thread
        self.turns = WeakValueDictionary[int, asyncio.Semaphore]()
        # The gateway can repeat an event, and a command must not run twice.
        self.recent_ids: deque[str] = deque(maxlen=1000)

    async def answer(self, payload: Payload) -> None:
        if payload["type"] not in (COMMAND, COMPONENT, AUTOCOMPLETE, FORM) or payload["id"] in self.recent_ids:
            return
        self.recent_ids.append(payload["id"])
        call = (ComponentUsed if payload["type"] in (COMPONENT, FORM) else CommandUsed).from_payload(payload)
        response = Response(self.http, payload)
        try:
            if payload["type"] == AUTOCOMPLETE:
                await response.begin(SUGGEST, {"choices": await self.in_thread(suggestions, call)})
            else:
                await self.reply(response, call)
        except DiscordError as error:
            logger.warning("Discord refused the answer to %s: %s", _name_of(call), error)

    async def reply(self, response: Response, call: Call) -> None:
        """The time limit includes finding the command, since the database or its threads may be the slow part."""
        is_built_in = isinstance(call, CommandUsed) and not call.is_server_command
        answerer: Answerer | None = built_in_commands().get(cast(CommandUsed, call).path) if is_built_in else None

        async def find_and_run() -> tuple[Reply, Payload, bool]:
            nonlocal answerer
            find = find_command if isinstance(call, CommandUsed) else find_handler
            answerer = answerer or await self.in_thread(find, call)
            async with self.turns.setdefault(call.server_id or call.member.id, asyncio.Semaphore(AT_ONCE_A_SERVER)):
                reply, private = await self.in_thread(run_command, answerer, call)
            return reply, await self.body_of(reply, call), private

        running = asyncio.ensure_future(find_and_run())
        await asyncio.wait([running], timeout=_seconds_to_wait(call))
        if not running.done() and answerer and answerer.opens_form:
            await asyncio.wait([running], timeout=FORM_GRACE_SECONDS)
        if not running.done():
            await response.defer(private=answerer is None or answerer.private)
        first, body, private = await running
        if first.form and response.has_begun:
            first = _too_late_for_a_form(call)
            body = await self.body_of(first, call)
        if first.picture and await self.show_picture(response, first.picture, private=private or first.private):
            return
        for reply in (first, *first.follow_ups):
            body = body if reply is first else await self.body_of(reply, call)
            if posted_id := await response.send(reply, body, private=private or reply.private):
                await self.in_thread(provisional_ids.record, reply.provisional_id, posted_id)

    async def show_picture(self, response: Response, draw: Callable[[], File], *, private: bool) -> bool:
        drawing = asyncio.get_running_loop().run_in_executor(drawing_threads, draw)
        if not response.has_begun:
            await response.defer(private=private)
        try:
            file = await asyncio.wait_for(drawing, DRAWN_WITHIN_SECONDS)
            await response.send(Reply(file=file), message_body(), private=private)
        except (DiscordError, TimeoutError) as error:
            logger.warning("A picture was not sent, so its text is: %r", error)
        except Exception:
            logger.exception("A picture could not be drawn")
        else:
            return True
        return False

    async def body_of(self, reply: Reply, call: Call) -> Payload:
        """A reply that links to a new thread or message waits until the outbox has made it."""
        body = reply.body or message_body(reply.content, embeds=reply.embeds, ping=reply.ping)
        deadline = time.monotonic() + MADE_WITHIN_SECONDS
        while reply.body and provisional_ids.has_any(body) and time.monotonic() < deadline:
            try:
                return cast(Payload, await self.in_thread(provisional_ids.with_discord_ids, body, call.server_id))
            except provisional_ids.NotMadeYet:
                await asyncio.sleep(0.1)
        return body


def _name_of(call: Call) -> str:
    return f"/{call.path}" if isinstance(call, CommandUsed) else "a button, menu or form"


def _seconds_to_wait(call: Call) -> float:
    """Discord's three seconds began when it made the interaction's id, which may since have waited in the socket."""
    age = time.time() - timestamp_of(call.id)
    # If our clock is minutes off, the id cannot tell how long the interaction has waited.
    return max(LEAST_WAIT_SECONDS, DEFER_AFTER_SECONDS - age) if 0 < age < 3 else DEFER_AFTER_SECONDS


def _too_late_for_a_form(call: Call) -> Reply:
    with translation.override(language_for(call.locale)):
        return Reply(_("The bot was too busy to open the form in time. Please try again."), private=True)


def run_command(answerer: Answerer | None, call: Call) -> tuple[Reply, bool]:
    """The reply, and whether only the caller should see it."""
    with translation.override(language_for(call.locale)):
        try:
            if isinstance(call, CommandUsed):
                command = _allowed(cast(SlashCommand | None, answerer), call)
                return command.handler(call), command.private
            if not isinstance(answerer, ComponentHandler):
                raise Refused(_("Sorry, this is no longer in use."))
            return answerer.handler(call), answerer.private
        except Refused as refusal:
            return Reply(str(refusal)), True
        except Exception:
            logger.exception("%s failed", _name_of(call))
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
