"""Runs the sandbox inside `tomori serve`, and keeps its state in the data folder."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db.models import Max
from django.utils.translation import gettext as _

from tomori.core.errors import Conflict
from tomori.discord.connections import HostedSandbox, hosted_sandboxes
from tomori.discord.http import Connection
from tomori.sandbox.sample import add_sample_server, bring_up_to_date
from tomori.sandbox.server import Sandbox
from tomori.sandbox.systems import invite_pluralkit
from tomori.sandbox.world import World
from tomori.servers.models import Server
from tomori.teams.models import Team

SAVE_SECONDS = 2

hosted: list[Sandbox] = []


def is_running() -> bool:
    return bool(hosted)


def running_sandbox() -> Sandbox:
    if not hosted:
        raise Conflict(_("The sandbox runs only under “tomori serve”."))
    return hosted[0]


@contextmanager
def hosted_sandbox() -> Iterator[Connection]:
    path = settings.DATA_DIR / "sandbox.json"
    world = World(json.loads(path.read_text()) if path.exists() else None)
    _make_room_for_known_servers(world)
    for guild in world.guilds.values():
        bring_up_to_date(guild)
        invite_pluralkit(world, guild)
    stopping = threading.Event()
    saver = threading.Thread(target=_keep_saved, args=(world, path, stopping), name="sandbox-saver", daemon=True)
    with Sandbox(world) as sandbox:
        hosted.append(sandbox)
        saver.start()
        connection = Connection(world.token, sandbox.api_url, is_sandbox=True)
        hosted_sandboxes.append(ours := HostedSandbox(connection, sandbox.pluralkit_url, partial(_has_id, world)))
        try:
            yield connection
        finally:
            hosted.remove(sandbox)
            hosted_sandboxes.remove(ours)
            stopping.set()
            saver.join()


def _has_id(world: World, discord_id: int) -> bool:
    """It takes no lock, because its callers may hold the database's."""
    places = [world.guilds, world.state["dms"]]
    places += [guild[part] for guild in list(world.guilds.values()) for part in ("channels", "members")]
    return any(str(discord_id) in each for each in places)


def _make_room_for_known_servers(world: World) -> None:
    """Sample servers get the same ids every time, so those of a restored database can be made again."""
    highest = Server.objects.filter(is_sandbox=True).aggregate(id=Max("pk"))["id"] or 0
    while highest > max(map(int, world.guilds), default=0):
        add_sample_server(world)


def _keep_saved(world: World, path: Path, stopping: threading.Event) -> None:
    saved, last_turn = "", False
    while not last_turn:
        last_turn = stopping.wait(SAVE_SECONDS)
        with world.lock:
            text = json.dumps(world.state)
        if text != saved:
            unfinished = path.with_suffix(".partial")
            unfinished.touch(mode=0o600)
            unfinished.write_text(saved := text)
            unfinished.replace(path)


def add_sandbox_server(team: Team) -> Server:
    if server := team.servers.filter(is_sandbox=True).first():
        return server
    world = running_sandbox().world
    with world.lock:
        guild = add_sample_server(world)
        invite_pluralkit(world, guild)
    fields = {"name": guild["name"], "team": team, "is_sandbox": True}
    return Server.objects.update_or_create(pk=int(guild["id"]), defaults=fields)[0]
