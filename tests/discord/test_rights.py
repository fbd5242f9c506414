"""Claiming a server and handing out its roles follow the person's rights in Discord, as the gateway reports them."""

import pytest

from tests.support.graphs import VETERAN, graph, save
from tests.support.people import Client, person_id, role_id
from tomori.accounts.models import HostAccount
from tomori.sandbox import people
from tomori.servers.models import Server
from tomori.servers.permissions import Permission

GREETING = graph(("message_matches", {"text": "hi"}), ("reply", {"text": "Hello"}))


def change_role(discord, name, **changes):
    with discord.world.lock:
        role = discord.guild["roles"][role_id(discord.guild, name)]
        role.update(changes)
        discord.world.emit("GUILD_ROLE_UPDATE", {"guild_id": discord.guild["id"], "role": role})


LOSSES = {
    "loses their role": lambda discord, who: discord.world.change_member(discord.guild["id"], who, roles=[]),
    "leaves": lambda discord, who: people.leave(discord.world, discord.guild["id"], who),
    "role loses the permission": lambda discord, _who: change_role(discord, "Moderator", permissions="0"),
    "role is moved down": lambda discord, _who: change_role(discord, "Moderator", position=1),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_an_editor_hands_out_a_role_only_while_they_could_in_discord(discord, server, editor, loss):
    heron, browser, path = person_id(discord.guild, "Heron"), Client(editor), f"servers/{server.pk}/reward-graph/"
    HostAccount.objects.create(pk=heron, user=editor)
    discord.settle()
    stored = save(browser, server, VETERAN)
    with discord.world.lock:
        LOSSES[loss](discord, heron)
    discord.settle()
    stored["cards"][0]["fields"]["level"] = 1
    refusal = browser.put(path, {"version": 1, "graph": stored}).json()
    assert [each["code"] for each in refusal["problems"]] == ["role_not_yours"]


def test_an_editor_cannot_hand_out_their_own_highest_role(discord, server, editor):
    HostAccount.objects.create(pk=person_id(discord.guild, "Heron"), user=editor)
    discord.settle()
    document = graph(("level_up", {}), ("give_role", {"role": "Moderator"}))
    refusal = Client(editor).put(f"servers/{server.pk}/reward-graph/", {"version": 0, "graph": document}).json()
    assert [each["code"] for each in refusal["problems"]] == ["role_not_yours"]


def test_a_released_server_is_idle_until_someone_who_manages_it_claims_it(discord, server, api, editor, outsider):
    save(api, server, GREETING)
    other, elsewhere = Client(outsider), outsider.teams.get()
    claim = f"/teams/{elsewhere.slug}/claim/{server.pk}/"
    HostAccount.objects.create(pk=person_id(discord.guild, "Heron"), user=outsider)
    change_role(discord, "Moderator", permissions=str(int(Permission.MANAGE_GUILD)))
    discord.settle()

    other.post(claim)
    Client(editor).post(f"/servers/{server.pk}/release/")
    assert Server.objects.get().team == server.team

    api.post(f"/servers/{server.pk}/release/")
    change_role(discord, "Moderator", permissions="0")
    discord.say("Fox", "hi")
    discord.settle()
    other.post(claim)
    assert (Server.objects.get().team, discord.bot_messages()) == (None, [])

    change_role(discord, "Moderator", permissions=str(int(Permission.MANAGE_GUILD)))
    discord.settle()
    other.post(claim)
    discord.say("Fox", "hi")
    discord.settle()
    assert [message["content"] for message in discord.bot_messages()] == ["Hello"]
    assert [each.get(f"servers/{server.pk}/").status_code for each in (other, api, Client(editor))] == [200, 404, 404]
