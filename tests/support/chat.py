"""Chat in the sample server, where Wren hosts the system Tidepool: Mirri (m:), Rowan (r:) and Kestrel (k:).

`live` runs the bot and the workers. `chat` runs the same code one step at a time in the test's thread, so that a
test chooses the order of events. Both reach Discord, PluralKit and the model over sockets.
"""

import asyncio
import contextlib
import json
import logging
import time
from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone
from limits import RateLimitItemPerSecond

from memory.chat import admission, tasks, turns
from memory.chat.models import ChatSettings, Turn
from memory.chat.prompt import DATA_RULES
from memory.chat.transcript import HISTORY_LENGTH
from memory.models import Memory
from proxy import copies, pluralkit
from proxy import tasks as proxy_tasks
from proxy.models import Hold, Lookup
from tests.support.discord import Discord
from tests.support.endpoint import calls, says
from tests.support.people import person_id
from tests.support.workers import wait_for_tasks
from tomori.discord import interactions, outbox_leases, rest, slash
from tomori.discord.events import CommandUsed
from tomori.discord.inbox import Inbox
from tomori.discord.models import BotStatus, OutboxItem
from tomori.llm import model_client
from tomori.sandbox import commands, messages, sample, systems
from tomori.sandbox.world import BOT_ID
from tomori.servers.permissions import THREADS, Permission

BOT = f"<@{BOT_ID}>"


class Chat(Discord):
    def __init__(self, sandbox, guild, wiretap, model):
        super().__init__(sandbox, guild, wiretap)
        self.model, self.pluralkit = model, sandbox.pluralkit
        self.system = systems.system_of(self.world, person_id(guild, "Wren"))
        model.otherwise = says("Hello!")
        # Every test has the same channel ids, and a bot of its own.
        copies._originals.clear()

    def id_of(self, person):
        return int(person_id(self.guild, person))

    def member(self, name):
        return next(
            each for system in self.world.state["systems"] for each in system["members"] if each["name"] == name
        )

    def add_system(self, host, name, *members):
        system = systems.add_system(self.world, person_id(self.guild, host), name)
        for member in members:
            systems.add_member(system, member, f"{member[0].lower()}:")
        return system

    def opt_in(self, person="Wren"):
        return self.command(person, "personal message-proxy", service="pluralkit")

    def configure(self, **settings):
        ChatSettings.objects.update_or_create(server_id=self.guild["id"], defaults=settings)

    def repost(self, original, member, *, saved=True):
        """PluralKit's first step, and unless told otherwise its second."""
        system = systems.system_of(self.world, original["author"]["id"])
        text = (systems.match(system, original["content"], autoproxy=False) or (None, original["content"]))[1]
        with self.world.lock:
            repost = self.pluralkit.repost(original, self.member(member), text)
            if saved:
                self.pluralkit.save(original, repost, self.member(member))
        return repost

    def delete(self, message):
        with self.world.lock:
            messages.delete(self.world, message["channel_id"], message["id"])

    def forward(self, person, message, channel="general"):
        with self.world.lock:
            return messages.forward(self.world, self.channel(channel, person), person_id(self.guild, person), message)

    def fill(self, channel="general"):
        """Everything said so far is no longer among the channel's recent messages."""
        for _ in range(HISTORY_LENGTH):
            self.say("Moth", "filler", channel)

    def add_channel(self, name, **details):
        added = sample.channel(self.guild["id"], self.world.new_id(), name) | details
        with self.world.lock:
            self.guild["channels"][added["id"]] = added
            self.world.emit("THREAD_CREATE" if added["type"] in THREADS else "CHANNEL_CREATE", added)
        return added

    def add_private_thread(self, name, *people):
        thread = self.add_channel(name, type=12, parent_id=self.channel("general"))
        self.world.state["thread_members"][self.channel(name)] = [person_id(self.guild, each) for each in people]
        return thread

    def add_private_channel(self, name, *people):
        view = str(int(Permission.VIEW_CHANNEL))
        readers = [BOT_ID, *(person_id(self.guild, person) for person in people)]
        overwrites = [{"id": self.guild["id"], "type": 0, "allow": "0", "deny": view}]
        overwrites += [{"id": reader, "type": 1, "allow": view, "deny": "0"} for reader in readers]
        return self.add_channel(name, permission_overwrites=overwrites)

    def edit(self, message, text):
        with self.world.lock:
            messages.edit(self.world, message, {"content": text})

    def replies(self, channel="general", person=None):
        return [each for each in self.bot_messages(channel, person) if "interaction_metadata" not in each]

    def answered(self, channel="general"):
        """The ids of the messages that the bot replied to, even if they are gone."""
        sent = OutboxItem.objects.filter(
            lane=f"channel:{self.channel(channel)}", state="sent", kind="send_message"
        ).order_by("pk")
        references = [effect.payload["body"].get("message_reference") for effect in sent]
        return [reference["message_id"] for reference in references if reference]

    def known(self, index=-1):
        """The data that a request gave the model."""
        after_the_rules = self.model.prompt(index).partition(f"{DATA_RULES}\n")[2]
        return json.loads(after_the_rules.partition("\n")[0])

    def lines(self, index=-1):
        """What people said in a request, as (speaker, text)."""
        said = [each["content"] for each in self.model.requests[index]["messages"] if each["role"] == "user"]
        return [
            tuple(json.loads(line).values())[:2] for text in said for line in text.split("\n") if line.startswith("{")
        ]

    def memories(self, name):
        rows = Memory.objects.order_by("pk")
        if any(each["user"]["global_name"] == name for each in self.guild["members"].values()):
            return [memory.text for memory in rows.filter(profile__account_id=self.id_of(name))]
        return [memory.text for memory in rows.filter(profile__member=self.member(name)["uuid"])]


class LiveChat(Chat):
    def settle(self):
        super().settle()
        wait_for_tasks()
        super().settle()


class SteppedChat(Chat):
    def __init__(self, *parts):
        super().__init__(*parts)
        self.inbox, self.events = Inbox(sandbox=False), []
        self.pluralkit.automatic = False
        self.world.watchers.append(lambda name, payload: self.events.append((name, dict(payload))))
        commands.overwrite(self.world, commands.GLOBAL, slash.global_definitions())

    def hear(self, *events):
        """The bot gets these events, or else all that it has not had."""
        if not events:
            events, self.events = self.events, []
        for name, payload in events:
            if name in self.inbox.event_names:
                self.inbox.dispatch(self.inbox.read(name, payload, time.time()))

    def look_up(self, *, last_try=False):
        if last_try:
            Lookup.objects.update(give_up_at=timezone.now())
        for lookup in Lookup.objects.order_by("-pk"):
            proxy_tasks.look_up(lookup.pk, lookup.attempts)

    def end_waits(self):
        for hold in Hold.objects.filter(state="waiting"):
            proxy_tasks.end_wait(hold.pk)

    def answer(self):
        while turn := Turn.objects.filter(state__in=turns.OPEN).first():
            self.deliver()
            tasks.take_turn(turn.channel_id)

    def deliver(self):
        for lane, _server_id in outbox_leases.due_lanes(sandbox=False):
            while effect := outbox_leases.claim_next(lane, sandbox=False):
                with self.world.lock:
                    channel, posted = effect.payload["channel"], None
                    if effect.kind == OutboxItem.Kind.DELETE_MESSAGE:
                        messages.delete(
                            self.world, channel, str(outbox_leases.posted_message_id(effect.payload["effect"]))
                        )
                    else:
                        posted = messages.send(self.world, channel, BOT_ID, effect.payload["body"])["id"]
                outbox_leases.settle(effect, "sent", message_id=posted)

    @contextlib.contextmanager
    def after_the_first_call(self, step):
        """The step is taken when the model has answered, and before the turn ends."""
        ask, steps = model_client.ask, [step]

        def ask_then_step(*arguments, **options):
            answer = ask(*arguments, **options)
            while steps:
                steps.pop()()
            return answer

        with mock.patch.object(model_client, "ask", ask_then_step):
            yield

    def settle(self):
        self.hear()
        self.look_up(last_try=True)
        self.end_waits()
        self.answer()
        self.deliver()

    def ask(self, person, text="hello", channel="general", **body):
        """An account addresses the bot, which is given the time to answer."""
        message = self.say(person, text if channel == "dm" else f"{BOT} {text}", channel, **body)
        self.settle()
        return message

    def proxy(self, member, text=f"{BOT} hello", channel="general", host="Wren", **body):
        """A member speaks, in PluralKit's usual order. Returns the repost."""
        original = self.say(host, f"{self.member(member)['proxy_tags'][0]['prefix']} {text}", channel, **body)
        repost = self.repost(original, member)
        self.settle()
        self.delete(original)
        self.settle()
        return repost

    def will_call(self, tool, **arguments):
        self.model.will(calls(tool, **arguments), says("Very well."))

    def move_on(self):
        """Everything said so far falls out of the channels' recent history."""
        self.world.state["messages"].clear()

    def command(self, person, path, channel="general", *, typing_in=None, **options):
        place, author = self.channel(channel, person), person_id(self.guild, person)
        call = CommandUsed.from_payload(
            self.sandbox.interactions.start(author, place, path, options, typing_in=typing_in).payload
        )
        if typing_in:
            return interactions.suggestions(call)
        reply, is_private = interactions.run_command(slash.find_command(call), call)
        return {"content": reply.content, "file": reply.file, "flags": messages.EPHEMERAL * is_private}


@pytest.fixture
def no_logged_errors(caplog):
    """Listeners and tasks log their exceptions and carry on."""
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
def live(bot, model, sandbox, guild, wiretap, no_logged_errors):
    sandbox.pluralkit.repost_after, sandbox.pluralkit.delete_after = 0, 0.3
    return LiveChat(sandbox, guild, wiretap, model)


@pytest.fixture
def chat(server, sandbox, guild, wiretap, endpoint, settings, monkeypatch, no_logged_errors):
    settings.DISCORD_TOKEN, settings.DISCORD_API_URL = sandbox.world.token, sandbox.api_url
    settings.LLM_BASE_URL, settings.LLM_MODEL = endpoint.url, "scripted"
    # Steps follow each other faster than any real channel's messages.
    monkeypatch.setattr(pluralkit, "RATE", RateLimitItemPerSecond(10_000))
    monkeypatch.setattr("tomori.sandbox.pluralkit.LOOKUPS_PER_SECOND", 10_000)
    monkeypatch.setattr(admission, "PAUSE", timedelta())
    monkeypatch.setattr(rest, "clients", [])
    BotStatus.objects.create(pk=1, bot_id=BOT_ID)
    yield SteppedChat(sandbox, guild, wiretap, endpoint)
    for http, loop in rest.clients:
        asyncio.run_coroutine_threadsafe(close(http), loop).result()
        loop.call_soon_threadsafe(loop.stop)


async def close(http):
    await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}), return_exceptions=True)
    await http.close()


@pytest.fixture
def plural(chat):
    """`chat`, with Wren opted in."""
    chat.opt_in()
    return chat
