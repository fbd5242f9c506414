import json

import pytest
from playwright.sync_api import expect

from graphs.levels.xp import settings_of
from tests.support.browser import pick
from tests.support.graphs import save
from tests.support.levels import STACKED, polaris, run_sync
from tests.support.looks import check_page
from tests.support.waiting import until
from tomori.core.scheduler import Scheduler


@pytest.fixture
def open_page(site, page_of, owner, levels):
    return lambda path, user=owner: page_of(user, f"/servers/{levels.server.pk}/{path}")


@pytest.fixture
def scheduler():
    (running := Scheduler()).start()
    yield
    running.stop()


def test_an_admin_sets_levels_up_and_sees_why_someone_earns_nothing(open_page, levels):
    page = open_page("levels/")
    expect(page.get_by_role("definition").last).to_have_text("1,899,250")
    page.get_by_label("Curve", exact=True).select_option("Arcane")
    expect(page.get_by_role("definition").last).to_have_text("502,500")
    page.get_by_label("Curve", exact=True).select_option("Custom")
    page.get_by_label("× L²").fill("-1")
    expect(page.get_by_role("alert")).to_contain_text("Each level must take more XP")
    page.get_by_label("× L²").fill("10")
    expect(page.get_by_role("definition").last).to_have_text("102,500")
    pick(page.get_by_label("Add a role"), "@Regular")
    page.get_by_role("button", name="Add", exact=True).first.click()
    pick(page.get_by_label("Add a channel or category"), "#general")
    page.get_by_role("button", name="Add", exact=True).last.click()
    page.get_by_role("group", name="#general").get_by_label("No XP").check()
    page.get_by_label("Announce", exact=True).select_option("In one channel")
    pick(page.get_by_label("Announcement channel"), "#rules")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Announcement channel")).to_have_accessible_description(
        "The bot cannot write in #rules. Allow it View Channel and Send Messages there, or choose another."
    )
    pick(page.get_by_label("Announcement channel"), "#levels")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    saved = settings_of(levels.server)
    assert (saved.role_multipliers, saved.curve.xp_for(2)) == ({levels.role("Regular"): 2}, 90)
    pick(page.get_by_label("Member", exact=True), "Wren")
    expect(page.get_by_text("#general is set to “No XP”.")).to_be_visible()
    check_page(page, "levels-settings")


def test_an_admin_turns_on_voice_a_double_weekend_and_the_public_page(open_page, levels, site, new_page):
    levels.bring([{"id": levels.id("Wren"), "xp": 12_345}, {"id": str(10**17), "xp": 500}])
    page, other_tab = open_page("levels/"), open_page("levels/")
    page.get_by_label("Members earn XP in voice channels").check()
    page.get_by_label("Also when muted").check()
    page.get_by_role("button", name="Add a scheduled multiplier").click()
    page.get_by_label("First day").fill("2030-05-02")
    page.get_by_label("Last day").fill("2030-05-01")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("region", name="Scheduled multipliers")).to_contain_text("cannot be before the first")
    other_tab.get_by_label("Anyone with the link").check()
    other_tab.get_by_role("button", name="Save").click()
    expect(other_tab.get_by_role("link", name="/leaderboard/")).to_be_visible()
    page.reload()
    page.get_by_label("Last day").fill("")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    saved = settings_of(levels.server)
    assert (saved.voice_enabled, saved.voice_when_muted, saved.public_leaderboard) == (True, True, True)
    assert saved.scheduled_multipliers == [
        {"multiplier": 2, "weekdays": [6, 7], "first_day": "2030-05-02", "last_day": None}
    ]
    check_page(page, "levels-voice")

    visitor = new_page(site)
    visitor.goto(f"/leaderboard/{levels.server.pk}/")
    expect(visitor.get_by_role("row").last).to_have_text("1 Wren 15 12,345", use_inner_text=True)
    check_page(visitor, "levels-public")

    page.goto(f"/servers/{levels.server.pk}/leaderboard/")
    page.get_by_role("button", name="Hide everyone who has left").click()
    expect(page.get_by_text("Moved to “Hidden members”: 1.")).to_be_visible()
    page.get_by_role("button", name="Hide Wren").click()
    expect(page.get_by_role("row")).to_have_count(0)
    page.get_by_label("Board", exact=True).select_option("Hidden members")
    expect(page.get_by_role("row")).to_have_count(3)
    check_page(page, "levels-hidden")
    page.get_by_role("button", name="Show Wren again").click()
    expect(page.get_by_role("row")).to_have_count(2)


def test_a_teammate_without_the_right_can_only_look(open_page, teammate):
    page = open_page("levels/", teammate)
    expect(page.get_by_label("Least XP per message")).to_be_disabled()
    expect(page.get_by_role("button", name="Save")).to_be_disabled()


def test_another_servers_file_needs_a_tick_and_moves_nobody_else(open_page, levels, workers):
    levels.put_at("Fox", 10)
    page = open_page("levels/import/")
    file = json.dumps({"923456789012345678": {levels.id("Wren"): {"xp": 14650, "level": 12}}}).encode("utf-16")
    page.get_by_label("XP file").set_input_files({"name": "xp.json", "mimeType": "text/plain", "buffer": file})
    expect(page.get_by_label("Level curve")).to_have_value("keep")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    check_page(page, "levels-import-other-server")
    page.get_by_label("Import it here anyway").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Members imported: 1.")).to_be_visible()
    assert levels.api.get(levels.path).json()["curve_preset"] == "mee6"


def test_a_mee6_file_is_previewed_imported_and_undone(open_page, levels, workers):
    page = open_page("levels/import/")

    def choose(name, text):
        page.get_by_label("XP file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})

    choose("sheet.csv", "ID,XP\n1.23E+17,5")
    expect(page.get_by_role("alert")).to_contain_text("Row 2: The id 1.23E+17 has lost its last digits.")
    players = [{"id": levels.id("Wren"), "xp": 225198}, {"id": levels.id("Fox"), "xp": 137575}]
    rewards = [{"rank": 25, "role": {"id": levels.role("Veteran")}}, {"rank": 50, "role_id": levels.role("Admin")}]
    choose("mee6.json", json.dumps({"players": players, "role_rewards": rewards, "xp_per_message": [15, 25]}))
    expect(page.get_by_role("row", name="Wren")).to_contain_text("0 → 46")
    expect(page.get_by_role("dialog")).to_contain_text("@Admin is above the bot's role")
    assert levels.everyone() == {}
    check_page(page, "levels-import-preview")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Members imported: 2.")).to_be_visible()
    assert levels.xp("Wren") == 225198
    check_page(page, "levels-import")
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert json.loads(download.value.path().read_text()) == players
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert levels.everyone() == {}


def test_several_files_are_chosen_at_once(open_page, levels):
    page = open_page("levels/import/")
    pages = [{"page": at, "players": [{"id": levels.id(name), "xp": 100}]} for at, name in ((0, "Wren"), (2, "Fox"))]
    files = [
        {"name": f"{at}.json", "mimeType": "text/plain", "buffer": json.dumps(each).encode()}
        for at, each in enumerate(pages)
    ]
    page.get_by_label("XP files").set_input_files(files)
    expect(page.get_by_role("dialog", name="0.json and 1 more")).to_contain_text("are missing: 1.")
    expect(page.get_by_role("row", name="0 → 1")).to_have_count(2)
    check_page(page, "levels-import-several")


def test_a_file_larger_than_any_other_request_can_be_uploaded(open_page, levels, tmp_path, settings):
    padding = "x" * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 2**20)
    (file := tmp_path / "xp.json").write_text(json.dumps([{"id": levels.id("Wren"), "xp": 100, "avatar": padding}]))
    page = open_page("levels/import/")
    page.get_by_label("XP file").set_input_files(file)
    expect(page.get_by_role("row", name="Wren")).to_contain_text("0 → 1")


def test_a_new_reward_reaches_members_through_a_previewed_sync(open_page, levels, discord, scheduler, api):
    save(api, levels.server, STACKED)
    levels.put_at("Wren", 30)
    api.post(
        f"{levels.path}roles/", {"level": 30, "role": levels.role("Wordle Wizard"), "replaces": levels.role("Newcomer")}
    )
    page = open_page("levels/roles/")
    expect(page.get_by_role("row", name="@Veteran")).to_be_visible()
    page.get_by_role("button", name="Sync roles…").click()
    expect(page.get_by_role("row", name="Wren")).to_contain_text("@Regular, @Veteran, @Wordle Wizard")
    expect(page.get_by_role("row", name="Moth")).to_have_count(0)
    page.get_by_label("even if given by hand").check()
    expect(page.get_by_role("row", name="Moth")).to_contain_text("@Regular")
    check_page(page, "levels-sync-preview")
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.get_by_text("The last sync is done. Roles changed: 4.")).to_be_visible()
    assert levels.roles_of("Wren") == {"Regular", "Veteran", "Wordle Wizard"}
    page.get_by_label("Give reward roles back").check()
    until(lambda: settings_of(levels.server).restore_roles_on_rejoin)
    check_page(page, "levels-roles")


def test_the_leaderboard_pages_charts_and_lets_an_admin_change_xp(open_page, levels):
    levels.bring([{"id": str(10**17 + number), "xp": number * 37} for number in range(1, 30)])
    levels.put_at("Fox", 12)
    levels.hear(levels.message("Fox"), levels.message("Wren"))
    page = open_page("leaderboard/")
    rows = page.get_by_role("region", name="Leaderboard").get_by_role("row")
    expect(rows.nth(1)).to_contain_text("Fox")
    expect(page.get_by_role("figure")).to_contain_text("XP earned")
    check_page(page, "levels-leaderboard")
    page.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Change the XP of Wren").click()
    page.get_by_label("Total XP").fill("50000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_label("Search by name").fill("wre")
    expect(rows.nth(1)).to_have_text("1Wren2650,000")
    levels.hear(levels.message("Wren"))
    expect(rows.nth(1)).to_have_text("1Wren2650,010")
    page.get_by_label("Search by name").fill(str(10**17 + 29))
    expect(rows.nth(1)).to_contain_text(f"3{10**17 + 29} (left)")
    page.get_by_label("Search by name").fill("nobody at all")
    expect(page.get_by_text("Nobody matches.")).to_be_visible()
    expect(rows).to_have_count(0)


def test_rules_are_kept_unless_ticked_and_an_undo_offers_to_put_roles_back(
    open_page, levels, discord, workers, scheduler
):
    levels.configure(role_multipliers={levels.role("Veteran"): 3})
    page, before = open_page("levels/import/"), levels.roles_of("Wren")
    file = {"name": "polaris.json", "mimeType": "text/plain", "buffer": json.dumps(polaris(levels)).encode()}
    page.get_by_label("XP file").set_input_files(file)
    expect(page.get_by_role("row", name="@Veteran")).to_have_text("@Veteran×3No rule")
    check_page(page, "levels-import-rules")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Members imported: 1.")).to_be_visible()
    assert settings_of(levels.server).role_multipliers == {levels.role("Veteran"): 3}
    run_sync(levels)
    discord.settle()
    assert levels.roles_of("Wren") != before
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Put roles back…")).to_be_visible()
    check_page(page, "levels-import-undone")
    page.get_by_role("button", name="Put roles back…").click()
    expect(page.get_by_role("row", name="Wren")).to_contain_text("@Veteran")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("The last sync is done.")).to_be_visible()
    assert levels.roles_of("Wren") == before


def test_two_tabs_each_make_a_role_secret(open_page, levels):
    tabs = {role: open_page("levels/roles/") for role in ("Veteran", "Regular")}
    for role, page in tabs.items():
        pick(page.get_by_role("combobox", name="Keep a role secret"), f"@{role}")
        expect(page.get_by_role("button", name=f"Remove @{role}")).to_be_visible()
    check_page(page, "levels-secret-roles")
    page.get_by_role("button", name="Remove @Veteran").click()
    until(lambda: settings_of(levels.server).secret_roles == [levels.role("Regular")])
