"""A team with the sample server mirrored, and API clients for its people. No bot runs unless `discord` is used."""

import pytest
from rest_framework.test import APIClient

from tomori.discord.mirroring import Mirror
from tomori.sandbox.sample import add_sample_server
from tomori.sandbox.world import World
from tomori.servers.claims import give_server
from tomori.servers.models import Server
from tomori.teams.models import Membership, User
from tomori.teams.teams import create_team


class Client(APIClient):
    """Paths with no leading slash are under /api/v1/."""

    def __init__(self, user=None):
        super().__init__()
        if user:
            self.force_login(user)

    def generic(self, method, path, *args, **kwargs):
        return super().generic(method, path if path.startswith(("/", "http")) else f"/api/v1/{path}", *args, **kwargs)

    def open_link(self, link):
        """As the page's script does. Returns the address at which the link is then used."""
        path, _, secret = link.partition("#")
        return self.submit(path, secret=secret).get("Location", f"{path}?link=0")

    def use_link(self, link, **fields):
        return self.submit(self.open_link(link), **fields)

    def submit(self, path, **fields):
        """Post a page's form."""
        return self.post(path, fields, format="multipart")


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner")


@pytest.fixture
def team(owner):
    return create_team(name="Lantern", owner=owner, grants_any_role=True)


@pytest.fixture
def teammate(team):
    """May chat, and edit nothing."""
    user = User.objects.create_user("teammate")
    Membership.objects.create(team=team, user=user)
    return user


@pytest.fixture
def editor(team, server):
    user = User.objects.create_user("editor")
    Membership.objects.create(team=team, user=user).editable_servers.add(server)
    return user


@pytest.fixture
def outsider(db):
    user = User.objects.create_user("outsider")
    create_team(name="Elsewhere", owner=user)
    return user


@pytest.fixture
def staff(db):
    return User.objects.create_superuser("staff")


@pytest.fixture
def api(owner):
    return Client(owner)


@pytest.fixture
def world():
    return World()


@pytest.fixture
def guild(world):
    return add_sample_server(world, "Lantern Hall")


@pytest.fixture
def server(team, world, guild):
    return mirror(world, guild, team)


def mirror(world, guild, team=None):
    """Store a sandbox server as the bot would on connecting, and give it to the team."""
    mirroring = Mirror(sandbox=False)
    mirroring.apply("READY", {"user": world.bot, "guilds": [{"id": each} for each in world.guilds]})
    mirroring.apply("GUILD_CREATE", world.guild_payload(guild) | {"members": list(guild["members"].values())})
    server = Server.objects.get(pk=guild["id"])
    if team:
        give_server(server, team)
    return Server.objects.get(pk=server.pk)


def role_id(guild, name):
    return next(each["id"] for each in guild["roles"].values() if each["name"] == name)


def channel_id(guild, name):
    return next(each["id"] for each in guild["channels"].values() if each["name"] == name)


def person_id(guild, name):
    return next(user_id for user_id, each in guild["members"].items() if each["user"]["global_name"] == name)
