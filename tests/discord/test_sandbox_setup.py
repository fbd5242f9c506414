"""An admin changes the sandbox's server, as `tomori serve` hosts it."""

import json

import pytest

from tests.support.graphs import VETERAN, save
from tests.support.people import Client, mirror, role_id
from tests.support.waiting import until
from tomori.sandbox import building, sample
from tomori.sandbox.hosting import add_sandbox_server, hosted_sandbox
from tomori.sandbox.world import World
from tomori.servers.models import Role
from tomori.servers.permissions import ChannelType, Permission
from tomori.servers.snapshot import snapshot_of


class Setup:
    def __init__(self, api, server):
        self.api, self.path = api, f"servers/{server.pk}/sandbox"

    def post(self, what, **body):
        return self.api.post(f"{self.path}-setup/{what}/", body)

    def change(self, what, **body):
        assert (response := self.post(what, **body)).status_code == 204, response.json()

    def read(self):
        return self.api.get(f"{self.path}-setup/").json()

    def id(self, kind, name):
        return next(each["id"] for each in self.read()[kind] if each["name"] == name)

    def seen_by(self, person):
        view = self.api.get(f"{self.path}/?person={self.id('people', person)}").json()
        return [each["name"] for each in view["channels"]]


@pytest.fixture
def real(team):
    """It shows newcomers nothing, and has put a reward above the bot's role."""
    world = World()
    guild = sample.add_sample_server(world, "Real", server_id=923_456_789_012_345_000)
    building.add_role(world, guild, "Verified", 0)
    building.delete_role(world, guild, role_id(guild, "Newcomer"))
    guild["roles"][role_id(guild, "Veteran")]["position"] = 50
    guild["roles"][guild["id"]]["permissions"] = str(int(Permission.SEND_MESSAGES))
    guild["channels"].clear()
    building.add_channel(world, guild, "general", voice=False, only_for=[role_id(guild, "Verified")], bot_sees=True)
    category = sample.channel(guild["id"], world.new_id(), "Talk") | {"type": int(ChannelType.CATEGORY)}
    next(iter(guild["channels"].values()))["parent_id"] = category["id"]
    guild["channels"][category["id"]] = category
    return mirror(world, guild, team)


def test_a_copy_has_the_real_permissions_under_its_own_ids(api, sandbox_server, real, teammate):
    setup = Setup(api, sandbox_server)
    save(api, sandbox_server, VETERAN)
    veteran, general = setup.id("roles", "Veteran"), setup.id("channels", "general")
    original = list(Role.objects.filter(server=real).values())
    assert Setup(Client(teammate), sandbox_server).post("copy", server=str(real.pk)).status_code == 403
    for _twice in range(2):
        setup.change("copy", server=str(real.pk))
        assert (setup.id("roles", "Veteran"), setup.id("channels", "general")) == (veteran, general)
    until(lambda: sandbox_server.channels.filter(pk=general, parent_id__isnull=False).exists())
    sandbox_server.refresh_from_db()
    copy = snapshot_of(sandbox_server)
    assert [each.name for each in copy.live_roles()] == [each.name for each in snapshot_of(real).live_roles()]
    assert sorted(each.name for each in copy.live_channels()) == ["Talk", "general"]
    assert [copy.bot_can_change(int(setup.id("roles", each))) for each in ("Veteran", "Regular")] == [False, True]
    assert copy.may_write(copy.bot, copy.channels[int(general)])
    assert list(Role.objects.filter(server=real).values()) == original
    assert setup.seen_by("Wren") == []
    setup.change("member-role", person=setup.id("people", "Wren"), role=setup.id("roles", "Verified"), held=True)
    assert setup.seen_by("Wren") == ["general"]
    real.team = None
    real.save()
    assert setup.post("copy", server=str(real.pk)).status_code == 404


def test_changes_survive_a_restart_and_bad_ones_are_refused(api, team, real, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    with hosted_sandbox():
        setup = Setup(api, add_sandbox_server(team))
        setup.change("copy", server=str(real.pk))
        setup.change("roles", name="Raider")
        setup.change("channels", name="Away", voice=True, only_for=[raider := setup.id("roles", "Raider")])
        setup.change("afk-channel", id=(away := setup.id("channels", "Away")))
        setup.change("people", name="灯里")
        setup.change("member-role", person=(person := setup.id("people", "灯里")), role=raider, held=True)
        refused = [
            setup.post("roles", name=" "),
            setup.post("people", name="x" * 33),
            setup.post("channels", name="a", only_for=["1"]),
            setup.post("delete-role", id=setup.id("roles", "Tomori")),
            setup.post("delete-role", id=None),
            setup.post("delete-channel", id="1"),
            setup.post("afk-channel", id=setup.id("channels", "general")),
        ]
        assert {each.status_code for each in refused} == {400}
        before = setup.read()
    stored = json.loads((tmp_path / "sandbox.json").read_text())["guilds"]
    with hosted_sandbox():
        assert (setup.read(), before["afk_channel"], setup.seen_by("灯里")) == (before, away, ["Away"])
    assert json.loads((tmp_path / "sandbox.json").read_text())["guilds"] == stored
    assert int(person) < 2 * 10**16
