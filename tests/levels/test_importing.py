import csv
import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from graphs.document.curves import MEE6
from graphs.levels.jobs import prune_history, resume_imports
from graphs.levels.models import ImportedXp, XpImport
from graphs.levels.rewards import reward_roles_of
from graphs.levels.transfer import applying
from graphs.levels.xp import settings_of
from tests.support.graphs import graph, save
from tests.support.levels import polaris, preview, read, rows
from tests.support.people import Client
from tests.support.waiting import until
from tomori.discord.events import Member
from tomori.discord.models import OutboxItem


@pytest.fixture
def cli(capsys, tmp_path, server):
    def run(action, *options, content=None):
        file = [] if content is None else [tmp_path / "xp"]
        for path in file:
            path.write_text(content if isinstance(content, str) else json.dumps(content))
        call_command("levels", action, server.pk, *file, *options)
        return capsys.readouterr().out

    return run


def test_an_import_is_silent_and_stores_as_many_members_as_it_reports(levels, api):
    save(api, levels.server, graph(("level_up", {}), ("give_role", {"role": "Veteran"}), ("send_dm", {"text": "Hi"})))
    levels.configure(announce="dm")
    levels.bring(rows(levels, Wren=5000, Fox=0, Tomori=9000))
    [report] = api.get(f"{levels.path}imports/").json()
    assert (report["state"], report["done"], report["bots"]) == ("applied", levels.server.xp.count(), 1)
    assert (levels.xp("Wren"), levels.xp("Tomori"), OutboxItem.objects.count()) == (5000, 0, 0)


@pytest.mark.parametrize(("mode", "xp"), [("replace", 40), ("add", 140)])
def test_an_import_replaces_or_adds_and_leaves_other_members(levels, mode, xp):
    levels.put_at("Wren", 1)
    levels.put_at("Fox", 1)
    levels.bring(rows(levels, Wren=40, Moth=7), mode=mode)
    assert (levels.xp("Wren"), levels.xp("Fox"), levels.xp("Moth")) == (xp, 100, 7)


def test_a_preview_counts_level_changes_and_changes_nothing(levels):
    for person in ("Wren", "Fox", "Heron"):
        levels.put_at(person, 10)
    before, file = levels.everyone(), rows(levels, Wren=42_000, Fox=100, Moth=5)

    def counts(**choices):
        return [preview(levels, file, **choices)[name] for name in ("up", "down", "same", "others_moved")]

    assert [counts(), counts(mode="add"), counts(curve="levelup")] == [[1, 1, 1, 0], [1, 0, 2, 0], [1, 1, 1, 1]]
    first = preview(levels, file)["examples"][0]
    assert (first["name"], first["old_level"], first["level"]) == ("Wren", 10, 25)
    assert levels.everyone() == before


@pytest.mark.parametrize(
    ("content", "curve", "level"),
    [
        ('{"players": [{"id": ID, "xp": 225198}]}', "MEE6, Carl-bot, Experienced", 46),
        ('{"levels": [{"userId": ID, "xp": 28900, "level": 25}]}', "Lurkr", 25),
        ('{"data": [{"id": ID, "exp": 11555, "level": 25}]}', "Amari", 25),
        ('{"ID": {"xp": 502500, "level": 100}}', "Arcane", 100),
        ("id,xp,level\nID,502500,100", "Arcane", 100),
        ('{"settings": {"curve": {"1": 12.5}, "rounding": 5}, "users": {"ID": {"xp": 40}}}', "Custom", 3),
        ('[{"id": ID, "xp": 2500}]', "", 5),
    ],
)
def test_a_file_brings_its_curve_so_that_nobody_loses_a_level(levels, api, content, curve, level):
    levels.configure(curve_preset="levelup")
    content = content.replace("ID", levels.id("Wren"))
    assert preview(levels, content)["file_curve"] == curve
    levels.bring(content)
    assert api.get(f"{levels.path}members/{levels.id('Wren')}/").json()["level"] == level


@pytest.mark.parametrize(
    ("extra", "note"),
    [
        ({"settings": {"curve": {"1": -5}}}, "curve is not one that Tomori can use"),
        ({"settings": [1]}, "settings could not be read"),
        ({"xp_per_message": [25, 15]}, "settings could not be read"),
        ({"role_rewards": [{"rank": 5}]}, "role rewards could not be read"),
        ({"users": {"923456789012345678": {}}}, "gives them no XP (1): 923456789012345678."),
        ({"users": {"923456789012345678": 1.5}}, "rounded down"),
        ({}, "fit no known curve"),
    ],
)
def test_what_cannot_be_brought_along_is_said(levels, extra, note):
    found = preview(levels, {"levels": [{"userId": levels.id("Wren"), "xp": 100, "level": 77}], **extra})
    assert note in " ".join(found["notes"])


def test_polaris_brings_settings_and_rewards_that_replace_each_other(levels, api):
    levels.bring(polaris(levels), settings=True)
    saved = api.get(levels.path).json()
    assert [saved[name] for name in ("curve_preset", "max_level", "xp_max", "cooldown_seconds")] == [
        "polaris",
        1000,
        100,
        30,
    ]
    assert (saved["role_multipliers"], saved["no_xp_channels"]) == (
        {levels.role("Regular"): 1.5},
        [levels.channel("wordle")],
    )
    due = reward_roles_of(levels.server).changes_for(Member(1), 10)
    assert {str(change.role_id) for change in due} == {levels.role("Wordle Wizard"), levels.role("Veteran")}


def test_rewards_that_cannot_work_or_are_there_already_are_left_out(levels, api):
    rewards = [
        {"rank": 5, "role": {"id": levels.role("Regular")}},
        {"rank": 6, "role_id": levels.role("Admin")},
        {"rank": 7, "role_id": "923456789012345678"},
    ]
    page = {"players": rows(levels, Wren=1), "role_rewards": rewards}
    assert [bool(each["left_out"]) for each in preview(levels, page)["rewards"]] == [False, True, True]
    levels.bring(page)
    levels.bring(page)
    (table,) = api.get(f"servers/{levels.server.pk}/reward-graph/").json()["graph"]["cards"]
    assert table["fields"] == {"rewards": [{"level": 5, "role": levels.role("Regular")}]}


def test_an_editor_cannot_import_rewards_that_they_could_not_give(levels, editor):
    path = f"{levels.path}imports/{levels.upload(polaris(levels), api=Client(editor)).json()['id']}/apply/"
    refusal = Client(editor).post(path, {}).json()["detail"]
    assert "On the card “Give role: @Newcomer”: Link your Discord account" in refusal
    assert settings_of(levels.server).max_level == 10_000
    levels.finish(Client(editor).post(path, {"rewards": False}))
    assert levels.xp("Wren") == 7000


@pytest.mark.parametrize("mode", ["replace", "add"])
def test_an_undo_puts_everything_back_and_keeps_what_was_earned_since(levels, api, mode):
    rewards = save(api, levels.server, graph(("level_reached", {"level": 90}), ("send_dm", {"text": "Hi"})))
    levels.put_at("Wren", 2)
    settings, file = api.get(levels.path).json(), polaris(levels)
    file["users"] |= {levels.id("Fox"): {"xp": 50}, levels.id("Moth"): {"xp": 60}}
    path = levels.bring(file, mode=mode)
    levels.hear(levels.message("Wren"), levels.message("Fox"))
    levels.finish(api.post(f"{path}undo/"))
    assert levels.everyone() == {int(levels.id("Wren")): 265, int(levels.id("Fox")): 10}
    assert api.get(levels.path).json() == settings
    assert api.get(f"servers/{levels.server.pk}/reward-graph/").json()["graph"] == rewards


def test_an_import_applies_once_and_is_undone_newest_first(levels, api):
    first, second = levels.bring(rows(levels, Wren=5), mode="add"), levels.bring(rows(levels, Wren=70))
    assert [api.post(f"{first}{action}/", {}).status_code for action in ("apply", "undo")] == [409, 409]
    assert api.delete(first).status_code == 409
    for path, left in ((second, 5), (first, 0)):
        levels.finish(api.post(f"{path}undo/"))
        assert levels.xp("Wren") == left
    assert api.post(f"{first}undo/").status_code == 409


def test_a_refused_file_changes_nothing(levels):
    response = levels.upload(f"id,xp\n{levels.id('Wren')},5\n1.23E+17,9")
    assert (response.status_code, response.json()["row"]) == (400, 3)
    assert (levels.everyone(), XpImport.objects.count()) == ({}, 0)


def test_an_interrupted_import_shows_its_progress_and_is_carried_on(levels, api, workers, monkeypatch):
    monkeypatch.setattr(applying, "ROWS_PER_STEP", 2)
    file = rows(levels, Wren=1, Fox=2, Moth=3)
    staged, other = (XpImport.objects.get(pk=levels.upload(file).json()["id"]) for _ in range(2))
    applying.begin_import(staged, applying.Choices(mode="add"), by=None)
    applying.carry_on(staged)
    assert [(each["state"], each["done"]) for each in api.get(f"{levels.path}imports/").json()][1] == ("applying", 2)
    assert api.post(f"{levels.path}imports/{other.pk}/apply/", {}).status_code == 409
    XpImport.objects.update(moved_at=timezone.now() - timedelta(minutes=1))
    resume_imports()
    resume_imports()
    until(XpImport.objects.filter(state="applied").exists)
    assert sorted(levels.everyone().values()) == [1, 2, 3]


def test_old_files_are_dropped_and_their_xp_stays(levels):
    levels.bring(rows(levels, Wren=5))
    levels.upload(rows(levels, Fox=5))
    for days, left in ((2, 1), (31, 0)):
        XpImport.objects.update(moved_at=timezone.now() - timedelta(days=days))
        prune_history()
        assert ImportedXp.objects.count() == left
    assert levels.xp("Wren") == 5


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "a;=1", 'a,"\n=1'])
def test_an_export_reads_back_and_no_cell_starts_a_formula(levels, api, name):
    levels.server.members.filter(name="Wren").update(name=name)
    levels.bring([*rows(levels, Wren=300), {"id": "923456789012345678", "xp": 7}])
    files = {kind: b"".join(api.get(f"{levels.path}export/?type={kind}").streaming_content) for kind in ("json", "csv")}
    assert read(files["json"]) == read(files["csv"]) == levels.everyone()
    for delimiter in ",;":
        table = csv.reader(io.StringIO(files["csv"].decode("utf-8-sig")), delimiter=delimiter)
        assert not [cell for row in table for cell in row if cell.strip().startswith(("=", "+", "-", "@"))]


def test_the_command_line_replaces_exports_and_undoes(levels, cli):
    assert json.loads(cli("export")) == []
    levels.put_at("Wren", 3)
    levels.put_at("Fox", 1)
    assert "up for 1, down for 1" in cli("import", "--dry-run", content=rows(levels, Wren=5, Moth=900))
    assert cli("import", content=rows(levels, Wren=5, Moth=900)).startswith("Imported the XP of 2 members.")
    assert json.loads(cli("export")) == rows(levels, Moth=900, Fox=100, Wren=5)
    cli("undo")
    assert json.loads(cli("export")) == rows(levels, Wren=475, Fox=100)


def test_the_command_line_brings_the_curve_and_rewards_and_says_so(levels, cli):
    said = cli("import", content=polaris(levels))
    assert "The curve is now: Polaris." in said
    assert "Reward: @Veteran at level 9." in said
    assert (settings_of(levels.server).xp_max, len(reward_roles_of(levels.server).first_levels)) == (10, 4)


def test_an_import_moves_nobody_who_is_not_in_the_file_unless_asked(levels, cli):
    levels.put_at("Fox", 10)
    assert preview(levels, polaris(levels))["curve"] == "keep"
    assert "`--curve file` takes it" in cli("import", content=polaris(levels))
    assert (levels.xp("Wren"), settings_of(levels.server).curve) == (7000, MEE6)
    assert "The curve is now: Polaris." in cli("import", "--curve", "file", content=polaris(levels))


@pytest.mark.parametrize(
    "shape",
    ['{"guild": {"id": "OTHER"}, "players": [ROW]}', '{"guild_id": "OTHER", "rankings": [ROW]}', '{"OTHER": [ROW]}'],
)
def test_another_servers_file_is_refused_unless_asked_for(levels, cli, api, shape):
    content = shape.replace("OTHER", "923456789012345678").replace("ROW", json.dumps(rows(levels, Wren=5)[0]))
    with pytest.raises(CommandError, match="--other-server"):
        cli("import", content=content)
    assert api.post(f"{levels.path}imports/{levels.upload(content).json()['id']}/apply/", {}).status_code == 400
    assert levels.everyone() == {}
    cli("import", "--other-server", content=content)
    assert levels.xp("Wren") == 5


def test_a_reward_that_validation_warns_about_is_left_out_and_named(levels, cli):
    page = {"players": rows(levels, Wren=1), "role_rewards": [{"rank": 1, "role_id": levels.role("Moderator")}]}
    assert "Reward left out: @Moderator at level 1. @Moderator has moderation" in cli("import", content=page)
    assert reward_roles_of(levels.server).first_levels == {}


def test_a_terminal_that_has_only_ascii_still_gets_the_report(installation, tmp_path):
    installation.bootstrap(server=(server := 923456789012345678))
    (file := tmp_path / "xp.csv").write_text("id,xp\n123456789012345678,5")
    installation.env["PYTHONIOENCODING"] = "ascii"
    done = installation.run("levels", "import", server, file)
    assert (done.returncode, "Imported the XP of 1 member" in done.stdout) == (0, True), done.stderr


def test_the_command_line_imports_xp_even_where_rewards_cannot_be_added(levels, cli, team):
    team.memberships.update(grants_any_role=False)
    said = cli("import", content=polaris(levels))
    assert ("The role rewards cannot be added" in said, "Reward:" in said) == (True, False)
    assert (levels.xp("Wren"), settings_of(levels.server).max_level) == (7000, 1000)


def test_the_command_line_names_what_is_wrong(cli, tmp_path):
    with pytest.raises(CommandError, match=r"nothing changed\. xp: Row 2: The id 1\.23E\+17"):
        cli("import", content="id,xp\n1.23E+17,5")
    with pytest.raises(CommandError, match=r"Cannot read .*No such file"):
        cli("import", tmp_path / "missing.csv")
    with pytest.raises(CommandError, match="No server has the id 5"):
        call_command("levels", "export", 5)
