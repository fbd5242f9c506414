"""A persona's name, personas by channel, and the API for chat."""

import pytest

from memory.models import Memory, Persona
from tests.support.people import Client


@pytest.fixture
def pirate(team):
    return Persona.objects.create(team=team, name="Old Salt 🦜", instructions="Say arr.")


@pytest.mark.parametrize("answers", [True, False])
def test_a_persona_answers_to_its_name_unless_that_is_switched_off(chat, api, team, pirate, answers):
    chat.configure(persona=pirate)
    api.patch(f"teams/{team.slug}/personas/{pirate.pk}/", {"answers_to_name": answers})
    chat.say("Fox", "morning, old salt")
    chat.settle()
    assert len(chat.replies()) == answers


def test_a_channel_and_its_threads_have_their_own_persona_with_its_own_name_and_memories(chat, api, server, pirate):
    assert (
        api.submit(f"/servers/{server.pk}/chat/", channel=chat.channel("levels"), speaker=pirate.pk).status_code == 302
    )
    chat.add_channel("cove", type=11, parent_id=chat.channel("levels"))
    for channel in ("general", "levels", "cove"):
        chat.say("Fox", "Old Salt?", channel)
        chat.settle()
    chat.ask("Fox")
    assert [chat.model.prompt(index)[8:11] for index in range(3)] == ["Old", "Old", "Tom"]
    chat.command("Fox", "personal memories", "levels", add="Gets seasick", **{"this-persona-only": True})
    assert Memory.objects.get().persona == pirate
    api.submit(f"/servers/{server.pk}/chat/channels/{server.channel_personas.get().pk}/remove/")
    chat.ask("Fox", channel="levels")
    assert chat.model.prompt().startswith("You are Tomori.")


def test_the_api_makes_a_persona_and_chooses_where_it_speaks(chat, api, team, server):
    personas, settings = f"teams/{team.slug}/personas/", f"servers/{server.pk}/chat/"
    made = api.post(personas, {"name": "Lamp", "instructions": "Glow.", "trigger_words": ["wick", " wick"]}).json()
    assert api.get(personas).json() == [made | {"trigger_words": ["wick"]}]
    changes = {"persona": made["id"], "channel_personas": {chat.channel("levels"): None}, "cooldown_seconds": 0}
    changes["channel_ids"] = [chat.channel("general"), chat.channel("levels")]
    assert changes.items() <= api.patch(settings, changes).json().items()
    chat.ask("Fox")
    chat.ask("Fox", channel="levels")
    assert [chat.model.prompt(index)[8:12] for index in range(2)] == ["Lamp", "Tomo"]
    assert api.delete(f"{personas}{made['id']}/").status_code == 204
    assert api.get(settings).json()["persona"] is None


def test_the_api_refuses_what_is_not_ours_and_saves_nothing(api, server, outsider):
    theirs, path = Persona.objects.create(team=outsider.teams.get(), name="Spy"), f"servers/{server.pk}/chat/"
    before, general = api.get(path).json(), str(server.channels.get(name="general").pk)
    for bad in [
        {"persona": theirs.pk},
        {"channel_personas": {general: theirs.pk}},
        {"channel_personas": {"five": None}},
        {"channel_ids": ["5"]},
        {"daily_quota": 0},
    ]:
        assert api.patch(path, {"has_memory": False} | bad).status_code == 400, bad
    assert api.get(path).json() == before


def test_a_persona_that_one_channel_uses_takes_the_right_to_edit_that_server(editor, team, pirate):
    team.servers.create(pk=5).channel_personas.create(channel_id=6, persona=pirate)
    assert Client(editor).patch(f"teams/{team.slug}/personas/{pirate.pk}/", {"name": "X"}).status_code == 403


def test_choosing_a_channel_that_the_bot_cannot_read_is_warned_of(chat, api, server):
    closed = [{"id": chat.guild["id"], "type": 0, "allow": "0", "deny": str(1 << 16)}]
    chat.add_channel("vault", permission_overwrites=closed)
    chat.hear()
    assert "#vault (the bot cannot read it)" in api.get(f"/servers/{server.pk}/chat/").text
    answer = api.patch(f"servers/{server.pk}/chat/", {"channel_ids": [chat.channel("vault"), chat.channel("general")]})
    assert answer.json()["unusable_channels"] == ["#vault (the bot cannot read it)"]
    assert "cannot answer in these chosen channels: #vault" in api.get(f"/servers/{server.pk}/chat/").text
