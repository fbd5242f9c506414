import re

from tests.support.people import Client, person_id
from tomori.servers.models import Server


def checklist(api, team):
    response = api.get(f"/teams/{team.slug}/discord/")
    return {step.name: step for step in response.context["steps"]}


def dashboard_link(discord, person):
    reply = discord.command(person, "dashboard")
    assert reply["flags"] & 64, "The link must be private"
    return re.search(r"/discord/link/#[\w-]+", reply["content"])[0]


def test_a_wrong_token_is_explained(start_bot, api, team):
    start_bot(token="wrong")
    step = checklist(api, team)["token"]
    assert step.failed
    assert "refused the token" in step.text


def test_a_missing_intent_is_named(start_bot, world, api, team):
    world.enabled_intents.remove("message_content")
    start_bot()
    step = checklist(api, team)["intents"]
    assert step.failed
    assert "Message Content" in step.text
    assert "Members" not in step.text


def test_a_server_is_claimed_only_through_someone_who_manages_it(discord, server, team, api, teammate):
    api.post(f"/servers/{server.pk}/release/")
    claim, other = f"/teams/{team.slug}/claim/{server.pk}/", Client(teammate)
    other.use_link(dashboard_link(discord, "Wren"))
    other.post(claim)
    assert Server.objects.get().team is None

    api.use_link(dashboard_link(discord, "Otter"))
    api.post(claim)

    assert Server.objects.get().team == team
    assert [name for name, step in checklist(api, team).items() if not step.done] == []


def test_a_dashboard_link_signs_in_once_and_grants_no_team(discord):
    link, visitor = dashboard_link(discord, "Otter"), Client()
    assert visitor.get(visitor.open_link(link)).status_code == 200
    visitor.use_link(link)
    assert visitor.get("servers/").json() == []
    assert Client().use_link(link).status_code >= 400


def test_the_mirror_follows_roles_and_members(discord, api, server, guild):
    role = next(each for each in guild["roles"].values() if each["name"] == "Veteran")
    with discord.world.lock:
        discord.world.emit("GUILD_ROLE_UPDATE", {"guild_id": guild["id"], "role": role | {"name": "Elder"}})
        discord.world.change_member(guild["id"], person_id(guild, "Wren"), nick="Jenny")
    discord.settle()
    assert "Elder" in [each["name"] for each in api.get(f"servers/{server.pk}/").json()["roles"]]
    assert [each["id"] for each in api.get(f"servers/{server.pk}/members/?q=jen").json()] == [person_id(guild, "Wren")]
