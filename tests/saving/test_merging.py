"""Two people open the same page, and both save."""

import pytest

from commands.models import Agent, Skill
from memory import note_writing
from memory.chat.models import ChatSettings
from memory.models import Persona
from memory.notes import memory_is_on, notes_for
from proxy.speakers import Speaker
from tests.support.commands import Commands, option
from tests.support.graphs import VETERAN, graph
from tests.support.people import Client, channel_id, person_id, role_id
from tests.support.tabs import Tab
from tomori.core.errors import Refused
from tomori.llm.models import PlatformModel, TeamEndpoint
from tomori.saving.merging import merge


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "if_mine_wins", "if_theirs_wins"),
    [
        (1, 2, 1, 2, 2),
        (1, "1", 3, 3, 3),
        (1, "2", 2, 2, 2),
        (1, 2, 3, 2, 3),
        ("0", "1100000000000000021", "1100000000000000022", "1100000000000000021", "1100000000000000022"),
        (["a", "b"], ["b", "c"], ["a", "b", "d"], ["b", "d", "c"], ["b", "d", "c"]),
        (["a", "b"], ["a"], ["b"], ["a"], ["b"]),
        ({"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1, "c": 1}, {"a": 2, "c": 1}, {"a": 2, "c": 1}),
        ({"a": 1}, {}, {"a": 2, "b": 1}, {"b": 1}, {"a": 2, "b": 1}),
    ],
)
def test_a_field_merges(base, mine, theirs, if_mine_wins, if_theirs_wins):
    merged = merge(base, mine, theirs, is_set=True)
    assert (merged.mine, merged.theirs) == (if_mine_wins, if_theirs_wins)


def test_an_old_chat_tab_does_not_turn_ai_memory_back_on(owner, editor, server, guild):
    old, other = (Tab(user, f"/servers/{server.pk}/chat/") for user in (owner, editor))
    assert other.save(has_memory=[], channel_ids=[channel_id(guild, "levels")])
    assert old.save(daily_quota="7", channel_ids=[channel_id(guild, "general")])
    chat = ChatSettings.objects.get()
    assert (memory_is_on(server), chat.daily_quota, len(chat.channel_ids)) == (False, 7, 2)


def test_a_clash_names_who_saved_shows_both_values_and_saves_nothing_until_asked_again(owner, editor, team):
    persona = Persona.objects.create(team=team, name="Lamp", instructions="Glow.\nSoftly.")
    mine, theirs = (Tab(user, f"/teams/lantern/personas/{persona.pk}/") for user in (owner, editor))
    assert theirs.save(name="Torch", trigger_words="fire,ash")
    assert not mine.save(name="Candle", instructions="Flicker.")
    assert all(each in mine.text for each in ("editor saved another value", "<dd>Torch</dd>", "<dd>Candle</dd>"))
    assert Persona.objects.values_list("name", "instructions").get() == ("Torch", "Glow.\nSoftly.")
    assert mine.save()
    assert Persona.objects.values_list("name", "instructions", "trigger_words").get() == (
        "Candle",
        "Flicker.",
        ["fire", "ash"],
    )


def test_a_line_break_counts_once_and_too_much_text_is_refused_whole(owner, team):
    tab, limit = Tab(owner, "/teams/lantern/personas/new/"), Persona._meta.get_field("instructions").max_length
    fits = "a\r\n" * (limit // 2 - 1) + "ab"
    assert not tab.save(name="Lamp", instructions=fits + "c")
    assert f"This has {limit + 1}." in tab.text
    assert tab.save(instructions=fits)
    assert len(Persona.objects.get().instructions) == limit


@pytest.fixture
def skill(team):
    skill = Skill.objects.create(team=team, name="party", description="Parties.")
    for name in ("plan", "invite"):
        skill.commands.create(name=name, description=name, instructions="Old.")
    return skill


@pytest.fixture
def skill_tabs(skill, owner, editor):
    tabs = [Tab(user, f"/teams/lantern/agents/skills/{skill.pk}/") for user in (owner, editor)]
    return *tabs, [tabs[0].values[f"commands-{row}-name"][0] for row in (0, 1)]


def test_a_skill_attached_meanwhile_stays_attached(owner, editor, team, skill):
    agent = Agent.objects.create(team=team, name="Greeter")
    tab = Tab(owner, f"/teams/lantern/agents/{agent.pk}/")
    assert Tab(editor, f"/teams/lantern/agents/skills/{skill.pk}/").save(agents=[agent.pk])
    assert tab.save(instructions="Be brief.")
    assert list(agent.skills.all()) == [skill]


def test_a_skills_commands_merge_although_their_rows_have_moved(skill, skill_tabs):
    mine, theirs, (_first, second) = skill_tabs
    assert theirs.save(commands__0__DELETE="on", commands__2__name="thank", commands__2__description="Thanks.")
    assert mine.save(commands__1__instructions="New.", commands__2__name="tidy", commands__2__description="Tidies.")
    assert dict(skill.commands.values_list("name", "instructions")) == {second: "New.", "thank": "", "tidy": ""}


@pytest.mark.parametrize("i_delete", [True, False])
def test_a_command_that_one_deletes_and_the_other_edits_is_asked_about(skill, skill_tabs, i_delete):
    mine, theirs, (first, _second) = skill_tabs
    delete, edit = {"commands__0__DELETE": "on"}, {"commands__0__instructions": "New."}
    assert theirs.save(**edit if i_delete else delete)
    assert not mine.save(**delete if i_delete else edit)
    assert "while you were editing" in mine.text
    assert mine.save()
    assert [each.instructions for each in skill.commands.filter(name=first)] == ([] if i_delete else ["New."])


def test_a_key_is_never_saved_for_an_address_that_its_typist_did_not_see(owner, team):
    old, other = (Tab(owner, "/teams/lantern/model/", "team-model") for _ in range(2))
    assert other.save(team__base_url="https://models.example/v1", team__model="big")
    assert not old.save(team__new_key="secret-for-the-platform")
    assert "secret-for" not in old.text
    assert TeamEndpoint.objects.get().key == ""


def test_an_old_tab_does_not_give_back_a_withdrawn_right(owner, editor):
    old, other = (Tab(owner, "/teams/lantern/teammates/") for _ in range(2))
    assert other.save(servers=[])
    assert old.save()
    assert not editor.memberships.get().editable_servers.exists()


def test_the_admin_merges_too(staff, team):
    mine, theirs = (Tab(staff, f"/admin/teams/team/{team.pk}/change/") for _ in range(2))
    assert theirs.save(name="Beacon")
    assert not mine.save(name="Lamp", slug="lamp")
    assert "It is now “Beacon”" in mine.text
    assert theirs.save(slug="beacon")
    team.refresh_from_db()
    assert (team.name, team.slug) == ("Beacon", "beacon")


def test_an_old_admin_tab_reverts_neither_a_listed_price_nor_a_right(staff, team, editor):
    PlatformModel.objects.create(name="big")
    old, other = (Tab(staff, "/admin/llm/platformmodel/", "form-0-started_from") for _ in range(2))
    assert other.save(form__0__input_price="5", _save="Save")
    assert old.save(form__0__output_price="7", _save="Save")
    assert PlatformModel.objects.values_list("input_price", "output_price").get() == (5, 7)

    old = Tab(staff, f"/admin/teams/team/{team.pk}/change/")
    editor.memberships.get().editable_servers.clear()
    assert old.save(name="Beacon")
    assert not editor.memberships.get().editable_servers.exists()


def test_two_edits_of_a_members_note_clash(owner, editor, server):
    server.notes.create(text="Quiz on Monday", account_id=1)
    mine, theirs = (Tab(user, f"/servers/{server.pk}/notes/") for user in (owner, editor))
    assert theirs.save(text="Quiz on Tuesday")
    assert not mine.save(text="Quiz on Friday")
    assert "editor saved another value" in mine.text
    assert mine.save()
    assert [note.text for note in notes_for(server)] == ["Quiz on Friday"]


def test_a_chat_answer_under_way_leaves_a_note_that_the_team_has_just_edited(owner, server):
    seen, speaker = server.notes.create(text="Quiz on Monday", account_id=1), Speaker(account_id=1, name="Fox")
    assert Tab(owner, f"/servers/{server.pk}/notes/").save(text="Quiz on Tuesday")
    with pytest.raises(Refused, match="just edited"):
        note_writing.correct_note(seen, "Quiz on Sunday", seen.reach, by=speaker)
    with pytest.raises(Refused, match="just edited"):
        note_writing.delete_note(seen, by=speaker)
    assert [note.text for note in notes_for(server)] == ["Quiz on Tuesday"]


def test_level_settings_merge_by_role(api, editor, server, guild):
    path, one, two = f"servers/{server.pk}/levels/", role_id(guild, "Regular"), role_id(guild, "Veteran")
    base = {"started_from": api.get(path).json()}
    Client(editor).patch(path, {"role_multipliers": {one: 2}, "no_xp_roles": [two], "xp_max": 40} | base)
    mine = {"role_multipliers": {two: "3"}, "no_xp_roles": [one]} | base
    (clash,) = api.patch(path, mine | {"xp_max": "50"}).json()["clashes"]
    assert (clash["field"], clash["mine"], clash["theirs"], clash["message"][:6]) == ("xp_max", "50", 40, "editor")
    for _repeat in range(2):
        saved = api.patch(path, mine).json()
        assert (saved["role_multipliers"], saved["no_xp_roles"], saved["xp_max"]) == ({one: 2, two: 3}, [two, one], 40)


def test_a_total_of_xp_that_moved_is_not_overwritten_unasked(api, server, guild):
    path = f"servers/{server.pk}/levels/members/{person_id(guild, 'Fox')}/"
    api.put(path, {"xp": 120})
    assert api.put(path, {"xp": "100", "started_from": {"xp": 100}}).json()["xp"] == 120
    assert api.put(path, {"xp": "500", "started_from": {"xp": 100}}).status_code == 409


def test_a_commands_gate_and_options_merge(api, server, guild):
    commands, role = Commands(api, server), role_id(guild, "Regular")
    command = commands.add(options=[option("one"), option("two")])
    one, two = command["options"]
    commands.change(command, allowed_roles=[role], options=[one | {"description": "First"}, two])
    mine = command | {"options": [one, two | {"description": "Second"}], "started_from": command}
    saved = commands.change(command, **mine).json()
    assert (saved["allowed_roles"], [each["description"] for each in saved["options"]]) == ([role], ["First", "Second"])


def test_only_the_same_save_of_a_graph_by_the_same_person_is_a_repeat(api, editor, server):
    path, body = f"servers/{server.pk}/reward-graph/", {"version": 0, "graph": VETERAN}
    first = api.put(path, body).json()
    assert api.put(path, body | {"repeat": True}).json() == first
    assert api.put(path, body).status_code == 409
    assert api.put(path, body | {"repeat": True, "graph": graph()}).status_code == 409
    assert Client(editor).put(path, body | {"repeat": True}).status_code == 409
