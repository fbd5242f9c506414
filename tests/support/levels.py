"""A server's levels, as its admins and members use them."""

import io
import itertools
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from graphs.document.curves import MEE6
from graphs.levels import listeners
from graphs.levels.jobs import advance_role_syncs
from graphs.levels.tasks import finish_import
from graphs.levels.transfer.xp_files import read_xp_file
from graphs.levels.xp import set_xp, xp_of
from tests.support.graphs import graph
from tests.support.people import channel_id, person_id, role_id
from tests.support.waiting import until
from tomori.discord.events import Message
from tomori.discord.models import OutboxItem

STACKED = graph(
    *[("level_reached", {"level": 5}), ("give_role", {"role": "Newcomer"})],
    *[("level_reached", {"level": 10}), ("give_role", {"role": "Regular"})],
    *[("level_reached", {"level": 20}), ("give_role", {"role": "Veteran"})],
    links=["c1 next c2", "c3 next c4", "c5 next c6"],
)
REPLACING = graph(
    *((card["type"], card["fields"]) for card in STACKED["cards"]),
    ("remove_role", {"role": "Newcomer"}),
    ("remove_role", {"role": "Regular"}),
    links=["c1 next c2", "c3 next c4", "c5 next c6", "c4 next c7", "c6 next c8"],
)
LEVEL_ROLES = {5: "Newcomer", 10: "Regular", 20: "Veteran"}
MESSAGE_IDS = itertools.count(1_300_000_000_000_000_000)


def table(*following, rows=None, **fields):
    rewards = [{"level": level, "role": role} for level, role in (rows or LEVEL_ROLES).items()]
    return graph(("level_roles", {"rewards": rewards, **fields}), *following)


def ladder(announcement):
    """A chain of cards for each level, which gives its role, takes the one before and announces that."""
    cards, previous = [], []
    for level, role in LEVEL_ROLES.items():
        cards += [("level_reached", {"level": level}), ("give_role", {"role": role}), *previous]
        cards.append(("send_message", {"channel": "levels", "text": announcement(level, role)}))
        previous = [("remove_role", {"role": role})]
    links = [f"c{at} next c{at + 1}" for at in range(1, len(cards)) if cards[at][0] != "level_reached"]
    return graph(*cards, links=links)


def as_bytes(content):
    return (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )


HERE = 555555555555555555


def read(content):
    return read_xp_file(io.BytesIO(as_bytes(content)), HERE).members.xp


class Levels:
    """People, roles and channels go by name."""

    def __init__(self, api, server, guild):
        self.api, self.server, self.guild, self.path = api, server, guild, f"servers/{server.pk}/levels/"

    def configure(self, **settings):
        response = self.api.patch(self.path, settings)
        assert response.status_code == 200, response.json()
        return response.json()

    def id(self, person):
        return person_id(self.guild, person)

    def role(self, name):
        return role_id(self.guild, name)

    def channel(self, name):
        return channel_id(self.guild, name)

    def xp(self, person):
        return xp_of(self.server, int(self.id(person)))

    def put_at(self, person, level):
        set_xp(self.server, int(self.id(person)), MEE6.xp_for(level))

    def roles_of(self, person):
        return {self.guild["roles"][each]["name"] for each in self.guild["members"][self.id(person)]["roles"]}

    def message(self, person, text="hello", channel="general", *, after=0, **extra):
        member = self.guild["members"][self.id(person)]
        place = {"guild_id": self.guild["id"], "channel_id": self.channel(channel)}
        payload = {"id": str(next(MESSAGE_IDS)), "author": member["user"], "member": member, "content": text, **place}
        return Message.from_payload(payload | extra, timezone.now() + timedelta(seconds=after))

    def hear(self, *messages):
        """One batch, handed to the listeners with no bot running."""
        listeners.award_xp(list(messages))
        listeners.read_wordle(list(messages))

    def queued(self, kind):
        return [effect.payload for effect in OutboxItem.objects.filter(kind=kind).order_by("pk")]

    def posted(self):
        return [payload["body"]["content"] for payload in self.queued("send_message")]

    def upload(self, content, name="xp.json", api=None):
        file = SimpleUploadedFile(name, as_bytes(content))
        return (api or self.api).post(f"{self.path}imports/", {"file": file}, format="multipart")

    def bring(self, content, **choices):
        """Import a file to the end, and return the import's path."""
        uploaded = self.upload(content)
        assert uploaded.status_code == 201, uploaded.json()
        path = f"{self.path}imports/{uploaded.json()['id']}/"
        self.finish(self.api.post(f"{path}apply/", choices))
        return path

    def finish(self, response):
        assert response.status_code == 202, response.json()
        finish_import(response.json()["id"])

    def everyone(self):
        return dict(self.server.xp.values_list("account_id", "xp"))


def rows(levels, **xp):
    return [{"id": levels.id(person), "xp": amount} for person, amount in xp.items()]


def preview(levels, content, **choices):
    return levels.api.post(f"{levels.path}imports/{levels.upload(content).json()['id']}/preview/", choices).json()


def polaris(levels):
    rewards = [(2, "Newcomer", False), (5, "Wordle Wizard", True), (5, "Regular", False), (9, "Veteran", False)]
    settings = {
        "gain": {"min": 50, "max": 100, "time": 30},
        "curve": {"1": 100, "2": 50, "3": 1},
        "rounding": 100,
        "maxLevel": 1000,
        "rewards": [{"id": levels.role(role), "level": level, "keep": keep} for level, role, keep in rewards],
        "multipliers": {
            "roles": [{"id": levels.role("Regular"), "boost": 1.5}],
            "channels": [{"id": levels.channel("wordle"), "boost": 0}],
        },
    }
    return {"settings": settings, "users": {levels.id("Wren"): {"xp": 7000}}}


def run_sync(levels, **choices):
    path = f"{levels.path}role-sync/"
    assert levels.api.post(path, choices).status_code == 202
    until(lambda: advance_role_syncs() or levels.api.get(path).json()["sync"]["state"] != "running")
    return levels.api.get(path).json()["sync"]


@pytest.fixture
def levels(api, server, guild):
    """Every message earns 10 XP."""
    levels = Levels(api, server, guild)
    levels.configure(enabled=True, xp_min=10, xp_max=10, cooldown_seconds=0)
    return levels
