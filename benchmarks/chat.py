"""How soon chat asks the model, under `tomori serve`, with the sandbox and the model in this process.

Times run from the sandbox's publishing a message until the model's endpoint has the request.
"""

import json
import os
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.support.chat import BOT, Chat  # noqa: E402
from tests.support.deployment import Deployment  # noqa: E402
from tests.support.discord import Wiretap  # noqa: E402
from tests.support.endpoint import Endpoint, says  # noqa: E402
from tests.support.processes import Installation  # noqa: E402
from tests.support.waiting import TIME_SCALE, until  # noqa: E402
from tomori.sandbox.sample import add_sample_server, channel  # noqa: E402
from tomori.sandbox.server import Sandbox  # noqa: E402
from tomori.sandbox.world import World  # noqa: E402

ROUNDS, WAITS, SLOW_CALLS = 30, 10, 50

RELEASES = """
import json
from memory.chat.models import Turn
from proxy.models import Hold
due = dict(Hold.objects.filter(state="released").values_list("pk", "due_at"))
turns = Turn.objects.filter(line_id__in=due)
print(json.dumps([(turn.created_at - due[turn.line_id]).total_seconds() for turn in turns]))
"""

PROMPT = """
import time, uuid
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from memory.chat import places, prompt, scene, tools
from memory.chat.attachments import Attachments
from memory.chat.transcript import Transcript
from memory.models import Memory, Profile
from memory.recall import Reader
from proxy.models import System, SystemMember
from tomori.discord.events import Message
system = System.objects.get().pk
numbers = range(SystemMember.objects.count(), SIZE)
members = [SystemMember(uuid.uuid4(), system, f"N{n}", name_key=f"n{n}") for n in numbers]
SystemMember.objects.bulk_create(members)
profiles = Profile.objects.bulk_create(Profile(member=member) for member in members)
Memory.objects.bulk_create(Memory(profile=profile, text="A fact", extent="anywhere") for profile in profiles)
message, place, times = Message.from_payload(MESSAGE, timezone.now()), places.place_of(SERVER), []
reader = Reader(SERVER, message.channel_id, "platform", place.team_id, message.author.id)
for _ in range(9):
    started = time.perf_counter()
    with CaptureQueriesContext(connection) as queries:
        gathered = scene.gather(place, Transcript(message, [], None, None), reader, None)
        turns = prompt.turns_for(gathered, tools.tools_for(gathered), Attachments())
    times.append(time.perf_counter() - started)
assert "A fact" in turns[0].text
print(f"{len(queries)} queries, {sorted(times)[4] * 1000:.0f} ms")
"""


class Stopwatch:
    def __init__(self, chat: Chat) -> None:
        self.chat, self.asked_at, self.over = chat, 0.0, threading.Event()
        chat.model.otherwise = self.answer

    def answer(self, exchange: Any) -> None:
        if "take your time" in str(exchange.body):
            self.over.wait()
        self.asked_at = time.perf_counter()
        says("Hello!")(exchange)

    def time(self, act: Callable[[], object]) -> float:
        before, started = len(self.chat.replies()), time.perf_counter()
        act()
        until(lambda: len(self.chat.replies()) > before)
        return self.asked_at - started

    def repost(self) -> float:
        original = self.chat.say("Wren", f"m: {BOT} hello")
        # PluralKit takes longer than this to repost, and the pause keeps the run inside its rate limit.
        time.sleep(0.15)
        seconds = self.time(lambda: self.chat.repost(original, "Mirri"))
        self.chat.delete(original)
        return seconds

    def plain(self, person: str) -> float:
        time.sleep(0.05)
        return self.time(lambda: self.chat.say(person, f"{BOT} hello"))


def report(what: str, seconds: list[float]) -> None:
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(f"{what}: median {median:.0f} ms, worst {worst:.0f} ms, of {len(seconds)}")


def measure(deployment: Deployment, chat: Chat) -> None:
    watch = Stopwatch(chat)
    chat.opt_in()
    report("Not opted in, to the model request", [watch.plain("Fox") for _ in range(ROUNDS)])
    print(f"  PluralKit calls: {len(chat.pluralkit.lookups)}")
    report("Verifiable repost, to the model request", [watch.repost() for _ in range(ROUNDS)])

    before = len(chat.model.requests)
    for index in range(SLOW_CALLS):
        chat.say("Heron", f"{BOT} take your time", f"busy-{index}")
    until(lambda: len(chat.model.requests) == before + SLOW_CALLS, 60)
    late = [watch.plain("Wren") - 2 for _ in range(WAITS)]
    watch.over.set()
    report(f"End of the wait, to the release, during {SLOW_CALLS} slow calls", json.loads(deployment.python(RELEASES)))
    report("  and to the model request", late)

    message = chat.say("Fox", "what did N7 think?")
    for size in (10, 10_000):
        given = f"SIZE, SERVER, MESSAGE = {size}, {deployment.server_id}, {message!r}"
        print(f"A prompt with {size:,} known members: {deployment.python(given + PROMPT)}")


def main() -> None:
    world, wiretap = World(), Wiretap()
    guild = add_sample_server(world)
    for index in range(SLOW_CALLS):
        busy = channel(guild["id"], world.new_id(), f"busy-{index}")
        guild["channels"][busy["id"]] = busy
    with ExitStack() as stack:
        installation = stack.enter_context(
            closing(Installation(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        )
        # Enough threads for the slow calls and one more.
        installation.env |= {"TOMORI_WORKER_THREADS": "64", "TOMORI_LOG_LEVEL": "warning"}
        chat = Chat(
            stack.enter_context(Sandbox(world, time_scale=TIME_SCALE)),
            guild,
            wiretap,
            stack.enter_context(closing(Endpoint())),
        )
        chat.pluralkit.automatic = False
        deployment = Deployment(installation, chat.model, chat)
        deployment.token = installation.bootstrap(server=guild["id"])
        deployment.serve()
        measure(deployment, chat)


if __name__ == "__main__":
    main()
