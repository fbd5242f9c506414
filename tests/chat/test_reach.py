"""Where a memory or a note is used, and how its owner changes that."""

import pytest

from memory.models import Memory, Persona
from memory.notes import notes_for, switch_memory
from tests.support.people import Client, role_id
from tomori.sandbox.sample import add_sample_server
from tomori.sandbox.world import BOT_ID
from tomori.servers.models import Server
from tomori.servers.permissions import Permission

PLACES = ["general", "levels", "mods", "appeal", "no-regulars", "dm"]


@pytest.fixture
def places(chat):
    chat.add_private_channel("mods", "Fox", "Heron")
    chat.add_private_thread("appeal", "Fox", "Heron")
    denied = {"id": role_id(chat.guild, "Regular"), "type": 0, "allow": "0", "deny": str(int(Permission.VIEW_CHANNEL))}
    chat.add_channel("no-regulars", permission_overwrites=[denied])
    chat.hear()
    return chat


def used_in(chat, word):
    found = []
    for place in PLACES:
        chat.move_on()
        chat.ask("Fox", channel=place)
        found += [place] * (word in chat.model.prompt())
    return found


@pytest.mark.parametrize(
    ("learned", "used"),
    [
        ("dm", ["dm"]),
        ("general", PLACES),
        ("mods", ["mods", "dm"]),
        ("appeal", ["appeal", "dm"]),
        ("no-regulars", ["no-regulars", "dm"]),
    ],
)
def test_what_is_learned_is_used_only_in_front_of_those_who_could_hear_it(places, learned, used):
    places.will_call("remember", text="Fears geese")
    places.ask("Fox", channel=learned)
    places.command("Fox", "personal memories", learned, add="Fears geese and swans")
    places.will_call("save_server_note", text="The geese arrive in May")
    places.ask("Heron", channel=learned)
    assert used_in(places, '"Fears geese"') == used_in(places, "swans") == used
    assert used_in(places, "in May") == used[:-1]


def test_only_a_public_description_follows_a_member_to_another_server(plural, team):
    plural.will_call("remember", text="Fears geese")
    plural.proxy("Mirri")
    wren = plural.guild["members"][str(plural.id_of("Wren"))]
    plural.guild = add_sample_server(plural.world, "Elsewhere")
    namesake = plural.guild["members"].pop(str(plural.id_of("Wren")))
    plural.guild["members"][wren["user"]["id"]] = namesake | {"user": wren["user"]}
    plural.hear()
    Server.objects.filter(pk=plural.guild["id"]).update(team=team, bot_id=BOT_ID)
    plural.proxy("Mirri")
    assert plural.known()["server"] == "Elsewhere"
    assert ("green tea" in plural.model.prompt(), "geese" in plural.model.prompt()) == (True, False)


def test_the_owner_sees_each_reach_and_changes_it(places):
    def run(channel, **options):
        return places.command("Fox", "personal memories", channel, **options)["content"].replace("\\", "")

    assert "(only in your DMs) Fears geese" in run("dm", add="Fears geese")
    assert "(in Lantern Hall) Fears geese" in run("general", memory="Fears geese", reach="server")
    assert used_in(places, "geese") == PLACES
    assert "(in #mods of Lantern Hall) Fears geese" in run("mods", memory="all", reach="channel")
    assert used_in(places, "geese") == ["mods", "dm"]
    assert "(anywhere) Rows" in run("dm", add="Rows", reach="anywhere")
    assert run("dm", memory="all", reach="server").startswith("Run this in the server")
    assert run("dm", reach="anywhere").startswith("To change where")


@pytest.mark.parametrize(("first", "second"), [("general", "dm"), ("dm", "general")])
def test_a_correction_never_widens_a_memory(places, first, second):
    places.command("Fox", "personal memories", first, add="Fears geese")
    places.command("Fox", "personal memories", second, correct="Fears geese", to="Fears geese since the accident")
    assert used_in(places, "accident") == ["dm"]


def test_a_deleted_personas_memories_stay_with_their_owner(places, team):
    places.configure(persona=Persona.objects.create(team=team, name="Pirate"))
    places.command("Fox", "personal memories", add="Is first mate", **{"this-persona-only": True})
    Persona.objects.get().delete()
    assert used_in(places, "first mate") == ["dm"]


def test_a_note_corrected_in_private_keeps_its_old_text_elsewhere(places, server):
    places.will_call("save_server_note", text="The quiz is on Monday")
    places.ask("Heron")
    places.will_call("correct_memory", id=f"n{server.notes.get().pk}", text="The quiz is secretly cancelled")
    places.ask("Fox", channel="mods")
    assert "Noted for this channel" in places.replies("mods")[0]["content"]
    assert used_in(places, "cancelled") == ["mods"]
    assert used_in(places, "Monday") == ["general", "levels", "appeal", "no-regulars"]


def test_a_private_note_is_shown_only_to_editors_who_can_widen_it(places, server, api, teammate, staff):
    places.will_call("save_server_note", text="The raid is on Monday")
    places.ask("Heron", channel="mods")
    path, note = f"/servers/{server.pk}/notes/", server.notes.get()
    assert "Used only in #mods" in api.get(path).text
    others = [Client(teammate).get(path), Client(staff).get(f"/admin/memory/servernote/{note.pk}/change/")]
    assert [(page.status_code, "raid" in page.text) for page in others] == [(200, False)] * 2
    api.submit(f"{path}{note.pk}/", text="The raid is on Friday")
    assert notes_for(server) == []
    api.submit(f"{path}{server.notes.first().pk}/", text="The raid is on Friday", whole_server="")
    assert [note.text for note in notes_for(server)] == ["The raid is on Friday"]
    api.submit(f"{path}{server.notes.first().pk}/", delete="")
    assert not server.notes.exists()


def test_partial_privacy_saves_no_text_anywhere_and_hides_earlier_notes(chat, server, api):
    chat.will_call("save_server_note", text="Insulin is in the fridge")
    chat.ask("Fox")
    chat.command("Fox", "personal memories", add="Rows")
    others = server.notes.create(text="Quiz on Monday", account_id=chat.id_of("Heron"))
    chat.command("Fox", "personal privacy", level="partial")
    for tool, arguments in [("save_server_note", {}), ("correct_memory", {"id": f"n{others.pk}"})]:
        chat.will_call(tool, text="Was diagnosed with diabetes", **arguments)
        chat.ask("Fox")
        assert "Nothing was saved" in chat.replies()[-1]["content"]
    refused = chat.command("Fox", "personal memories", correct="Rows", to="Has diabetes")
    assert "keeps no memories" in refused["content"]
    assert (server.notes.count(), chat.memories("Fox")) == (2, ["Rows"])
    assert "Insulin" not in chat.model.prompt() + api.get(f"/servers/{server.pk}/notes/").text


def test_a_note_in_the_first_person_becomes_a_personal_memory(chat, server):
    chat.will_call("save_server_note", text="I take insulin")
    chat.ask("Fox")
    assert (server.notes.count(), chat.memories("Fox")) == (0, ["I take insulin"])


def test_with_ai_memory_off_the_command_saves_nothing_and_says_so(chat, server):
    chat.command("Fox", "personal memories", add="Rows")
    switch_memory(server, on=False)
    for options in ({"add": "Sails"}, {"correct": "Rows", "to": "Sails"}):
        assert "AI Memory is off" in chat.command("Fox", "personal memories", **options)["content"]
    chat.command("Fox", "personal memories", forget="Rows")
    assert not Memory.objects.exists()
