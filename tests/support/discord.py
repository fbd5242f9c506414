"""The real bot worker, connected over sockets to the sandbox."""

import asyncio
from copy import deepcopy
from dataclasses import dataclass, field

import pytest
from aiohttp import web

from tests.support.discord_spec import faults_in
from tests.support.people import channel_id, person_id, role_id
from tests.support.waiting import TIME_SCALE, until
from tomori.discord import cdn
from tomori.discord.http import Connection
from tomori.discord.interactions import Interactions
from tomori.discord.models import OutboxItem
from tomori.discord.worker import BotWorker
from tomori.sandbox import component_use, messages, people, pluralkit, reactions, systems
from tomori.sandbox.component_bounds import BUTTON, STRING_SELECT, with_children
from tomori.sandbox.rest import PREFIX, json_response, read_body
from tomori.sandbox.server import Sandbox
from tomori.sandbox.world import BOT_ID
from tomori.servers.models import ServerMember
from tomori.servers.permissions import THREADS

# The ids of the interactions that a bot in this process has not finished answering.
being_answered = set()


@dataclass
class Request:
    method: str
    path: str
    body: object


@dataclass
class Wiretap:
    """Records the bot's requests. Each of `interceptors` may return a response to give in the sandbox's place."""

    requests: list = field(default_factory=list)
    interceptors: list = field(default_factory=list)
    pluralkit_requests: list = field(default_factory=list)
    # A coroutine function whose response is given in PluralKit's place.
    pluralkit_fault: object = None

    @web.middleware
    async def middleware(self, request, handler):
        if request.path.startswith(pluralkit.PREFIX):
            self.pluralkit_requests.append((request.path, request.headers))
            if self.pluralkit_fault:
                return await self.pluralkit_fault()
        if request.path.startswith(PREFIX):
            self.requests.append(
                seen := Request(request.method, request.path.removeprefix(PREFIX), await read_body(request))
            )
            for intercept in list(self.interceptors):
                response = intercept(seen)
                if (response := await response if asyncio.iscoroutine(response) else response) is not None:
                    return response
        return await handler(request)

    def refuse(self, method, part_of_path, status, body=None, *, times=10**9, headers=None):
        left = iter(range(times))

        def intercept(request):
            if request.method == method and part_of_path in request.path and next(left, None) is not None:
                return json_response(
                    body or {"message": "Refused", "code": 0}, status, {"Via": "1.1 sandbox", **(headers or {})}
                )
            return None

        self.interceptors.append(intercept)

    def sent(self, method, part_of_path):
        return [each for each in self.requests if each.method == method and part_of_path in each.path]


class Discord:
    """What members do and see in one server. People, channels and roles go by name."""

    def __init__(self, sandbox, guild, wiretap):
        self.sandbox, self.world, self.guild, self.wiretap = sandbox, sandbox.world, guild, wiretap

    def channel(self, name, person=None):
        return (
            self.world.dm_channel(person_id(self.guild, person))["id"] if name == "dm" else channel_id(self.guild, name)
        )

    def say(self, person, text="hello", channel="general", **body):
        with self.world.lock:
            place, author = self.channel(channel, person), person_id(self.guild, person)
            return messages.send(self.world, place, author, {"content": text, **body})

    def command(self, person, path, channel="general", *, typing_in=None, locale="en-US", **options):
        """The bot's reply to a slash command, or the choices that it offers while an option is being typed."""
        with self.world.lock:
            place, author = self.channel(channel, person), person_id(self.guild, person)
            interaction = self.sandbox.interactions.start(
                author, place, path, options, typing_in=typing_in, locale=locale
            )
        assert interaction.answered.wait(10), "The application did not respond"
        if typing_in:
            return interaction.choices
        assert interaction.finished.wait(20), "The application never finished its reply"
        return interaction.message

    def open_form(self, person, path, channel="general", **options):
        """Use a command. Like the four below, it returns the interaction, with its `message` and its `form`."""
        place, author = self.channel(channel, person), person_id(self.guild, person)
        return self._answered(lambda: self.sandbox.interactions.start(author, place, path, options))

    def press(self, person, message, label):
        (button,) = [each for each in self._components(message, BUTTON) if each.get("label") == label]
        return self._use(person, message, button["custom_id"], None)

    def choose(self, person, message, *labels):
        (menu,) = self._components(message, STRING_SELECT)
        values = {option["label"]: option["value"] for option in menu["options"]}
        return self._use(person, message, menu["custom_id"], [values[label] for label in labels])

    def submit(self, person, interaction, /, **answers):
        author = person_id(self.guild, person)
        return self._answered(lambda: self.sandbox.interactions.submit(author, interaction.payload["id"], answers))

    def interact(self, person, message, custom_id, values=None):
        """With any id, whether or not the message has such a component."""
        author, use = person_id(self.guild, person), component_use.use_of(custom_id, values)
        return self._answered(lambda: self.sandbox.interactions.use(author, self.current(message) or message, use))

    def _components(self, message, kind):
        return [each for each in with_children(self.current(message)["components"]) if each["type"] == kind]

    def _use(self, person, message, custom_id, values):
        component_use.checked_use_of(self.current(message), custom_id, values)
        return self.interact(person, message, custom_id, values)

    def _answered(self, begin):
        with self.world.lock:
            interaction = begin()
        assert interaction.answered.wait(10), "The application did not respond"
        # Nothing that Discord sees says whether more will follow an acknowledgement.
        until(lambda: interaction.payload["id"] not in being_answered)
        return interaction

    def react(self, person, message, emoji):
        self._react(reactions.add, person, message, emoji)

    def unreact(self, person, message, emoji):
        self._react(reactions.remove, person, message, emoji)

    def _react(self, change, person, message, emoji):
        """A server's own emoji may be given as it is written in a message."""
        written = emoji.removeprefix("<a:").removeprefix("<:").removesuffix(">")
        with self.world.lock:
            change(self.world, message["channel_id"], message["id"], person_id(self.guild, person), written)

    def edit(self, message, text):
        """As its author."""
        with self.world.lock:
            return messages.edit_as(
                self.world, message["channel_id"], message["id"], message["author"]["id"], {"content": text}
            )

    def delete(self, message):
        """As its author or a moderator."""
        with self.world.lock:
            messages.delete(self.world, message["channel_id"], message["id"])

    def current(self, message):
        with self.world.lock:
            history = messages.history(self.world, message["channel_id"])
            return deepcopy(next((each for each in history if each["id"] == message["id"]), None))

    def voice(self, person, channel):
        """The sample server's voice channel is "lounge"."""
        with self.world.lock:
            place = channel and self.channel(channel)
            people.move_in_voice(self.world, self.guild["id"], person_id(self.guild, person), place)

    def leave(self, person):
        with self.world.lock:
            return people.leave(self.world, self.guild["id"], person_id(self.guild, person))

    def threads(self):
        with self.world.lock:
            found = [each for each in self.guild["channels"].values() if each["type"] in THREADS]
            return deepcopy([each | {"members": self.world.thread_members(each)} for each in found])

    def add_pluralkit(self):
        """Its bot joins, as it has under `tomori serve`. From then on, message triggers wait for a repost."""
        with self.world.lock:
            systems.invite_pluralkit(self.world, self.guild)
        self.settle()

    def bot_messages(self, channel="general", person=None):
        with self.world.lock:
            history = messages.history(self.world, self.channel(channel, person))
            written = [message for message in history if message["type"] in messages.WRITTEN_TYPES]
            return [message for message in written if message["author"]["id"] == BOT_ID]

    def has_role(self, person, role):
        return role_id(self.guild, role) in self.guild["members"][person_id(self.guild, person)]["roles"]

    def settle(self):
        """Wait until the bot has handled every event so far, and its outbox is empty."""
        marker = self.world.new_id()
        with self.world.lock:
            self.world.change_member(self.guild["id"], BOT_ID, nick=marker)
        until(ServerMember.objects.filter(account_id=BOT_ID, name=marker).exists)
        until(lambda: not OutboxItem.objects.filter(settled_at=None).exists())


@pytest.fixture
def wiretap():
    wiretap = Wiretap()
    yield wiretap
    assert [fault for request in wiretap.requests for fault in faults_in(request)] == []


@pytest.fixture
def sandbox(world, guild, wiretap, settings):
    with Sandbox(world, middlewares=[wiretap.middleware], time_scale=TIME_SCALE) as sandbox:
        settings.PLURALKIT_API_URL = sandbox.pluralkit_url
        yield sandbox


@pytest.fixture
def avatars(monkeypatch):
    """By account id. The sandbox has no CDN, and no test may ask the real one."""
    pictures = {}
    monkeypatch.setattr(cdn, "avatar_of", lambda member: pictures.get(member.id))
    return pictures


@pytest.fixture
def start_bot(transactional_db, sandbox, settings, monkeypatch, avatars):
    """The bot is given the sandbox as it would be given Discord: by a token and an address."""
    bots, answer = [], Interactions.answer

    async def watched_answer(interactions, payload):
        being_answered.add(payload["id"])
        try:
            await answer(interactions, payload)
        finally:
            being_answered.discard(payload["id"])

    monkeypatch.setattr(Interactions, "answer", watched_answer)

    def start(token=None):
        settings.DISCORD_TOKEN, settings.DISCORD_API_URL = token or sandbox.world.token, sandbox.api_url
        bots.append(bot := BotWorker(Connection.from_settings()))
        bot.start()
        assert bot.settled.wait(30)
        return bot

    yield start
    for bot in bots:
        if bot.is_alive():
            bot.stop()


@pytest.fixture
def bot(start_bot, server):
    return start_bot()


@pytest.fixture
def discord(bot, sandbox, guild, wiretap):
    return Discord(sandbox, guild, wiretap)
