"""The graph editor, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from graphs.language.events import Event
from graphs.runtime.live import fire
from tests.support.browser import pick, screenshot
from tests.support.graphs import VETERAN, graph, save
from tests.support.looks import serious_violations
from tests.support.people import channel_id, mirror, role_id
from tests.support.waiting import until
from tomori.discord.events import Member
from tomori.discord.mirroring import Mirror
from tomori.discord.models import OutboxItem
from tomori.sandbox.sample import add_sample_server

PHONE = {"viewport": {"width": 390, "height": 800}}
RICH = graph(
    ("level_reached", {"level": 25}),
    ("is_booster", {}),
    ("give_role", {"role": "Veteran", "duration": "7d"}),
    ("send_message", {"channel": "levels", "text": "Bravo, {member}!"}),
    ("send_dm", {"text": "Boost to become a Veteran."}),
    links=["c1 next c2", "c2 yes c3", "c3 next c4", "c2 no c5"],
)


@pytest.fixture
def open_editor(page_of, owner, server):
    def open_editor(user=owner, **options):
        page = page_of(user, f"/servers/{server.pk}/rewards/", **options)
        expect(page.get_by_role("heading", name="Level rewards")).to_be_visible()
        return page

    return open_editor


@pytest.fixture
def live(api, server):
    return lambda which=server: api.get(f"servers/{which.pk}/reward-graph/").json()["graph"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, card_id):
    return page.locator(f".stage .react-flow__node[data-id={card_id}]")


def add_card(page, search):
    button(page, "Add card").click()
    page.get_by_role("searchbox", name="Search cards").fill(search)
    page.keyboard.press("Enter")


def save_as(page, version):
    """The sample server's members have only just joined, so a change to what joining does is shown first."""
    button(page, "Save").click()
    is_live, confirm = page.get_by_text(f"Version {version} is live"), button(page, "Save and go live")
    expect(is_live.or_(confirm)).to_be_visible()
    if confirm.is_visible():
        confirm.click()
    expect(is_live).to_be_visible()


def looks_right(page, name):
    screenshot(page, name)
    assert serious_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}], ids=["desktop", "phone"])
def test_a_reward_is_built_from_the_palette_and_forms(open_editor, live, guild, options, request):
    page, size = open_editor(**options), request.node.callspec.id
    looks_right(page, f"editor-empty-{size}")
    button(page, "Build it card by card").click()
    looks_right(page, f"editor-palette-{size}")
    page.get_by_role("button", name="Level reached").click()
    expect(card(page, "c1")).to_contain_text("“Level” is required.")
    page.get_by_label("Level", exact=True).fill("25")
    add_card(page, "give")
    pick(page.get_by_label("Role", exact=True), "@Admin")
    expect(card(page, "c2")).to_contain_text("@Admin is above the bot's role")
    expect(card(page, "c1")).not_to_contain_text("required")
    looks_right(page, f"editor-problem-{size}")
    pick(page.get_by_label("Role", exact=True), "@Veteran")
    page.get_by_label("Unit of “For”").select_option("h")
    page.get_by_label("For", exact=True).fill("12")
    add_card(page, "send message")
    pick(page.get_by_label("Channel", exact=True), "#levels")
    page.get_by_label("Text", exact=True).press_sequentially("Bravo {le")
    expect(page.locator(".inspector .chip")).to_have_text(["{level}"])
    page.keyboard.press("Tab")
    page.get_by_label("Style").select_option("embed")
    page.get_by_label("Title").fill("News")
    looks_right(page, f"editor-form-{size}")
    save_as(page, 1)
    assert [each["fields"] for each in live()["cards"]] == [
        {"level": 25},
        {"role": role_id(guild, "Veteran"), "duration": "12h"},
        {"channel": channel_id(guild, "levels"), "text": "Bravo {level}", "style": "embed", "title": "News"},
    ]
    assert [(each["from"], each["to"]) for each in live()["links"]] == [("c1", "c2"), ("c2", "c3")]


def test_a_graph_is_built_linked_moved_and_saved_by_keyboard_alone(open_editor, live):
    page = open_editor()
    keys = page.keyboard

    def tab_to(target, key="Tab"):
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            keys.press(key)
        raise AssertionError(f"{key} never reaches {target}")

    def add(opener, search, key="Tab"):
        tab_to(opener, key)
        keys.press("Enter")
        expect(page.get_by_role("searchbox")).to_be_focused()
        keys.type(search)
        keys.press("Enter")

    add(button(page, "Add card"), "booster")
    add(page.get_by_role("group", name="no", exact=True).get_by_role("button", name="Add"), "send dm")
    expect(page.get_by_label("Text", exact=True)).to_be_focused()
    keys.type("Hello")
    add(button(page, "Add card"), "joined", "Shift+Tab")
    expect(page.get_by_label("Link “then” to")).to_be_focused()
    keys.press("ArrowDown")
    keys.press("Tab")
    keys.press("Enter")
    keys.press("Escape")
    expect(card(page, "c3")).to_be_focused()
    tab_to(card(page, "c2"), "Shift+Tab")
    place = card(page, "c2").get_attribute("style")
    keys.press("Space")
    keys.press("ArrowRight")
    expect(card(page, "c2")).not_to_have_attribute("style", place)
    keys.press("Enter")
    expect(page.get_by_label("Text", exact=True)).to_be_focused()
    keys.press("Control+s")
    expect(page.get_by_role("dialog")).to_contain_text("joins the server")
    button(page, "Save and go live").press("Enter")
    expect(page.get_by_text("Version 1 is live")).to_be_visible()
    assert [" ".join(each.values()) for each in live()["links"]] == ["c1 no c2", "c3 next c1"]


def test_dragging_linking_deleting_and_tidying_can_be_undone_and_redone(api, server, open_editor, live):
    save(api, server, VETERAN)
    page = open_editor()
    links = page.locator(".react-flow__edge")
    card(page, "c2").locator(".port-no").drag_to(card(page, "c3").locator(".target"))
    expect(links).to_have_count(3)
    card(page, "c1").drag_to(page.locator(".react-flow__pane"), target_position={"x": 900, "y": 600}, steps=5)
    save_as(page, 2)
    dragged = live()["cards"][0]["position"]
    card(page, "c2").click()
    page.keyboard.press("Delete")
    expect(links).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(links).to_have_count(3)
    expect(page.get_by_text("Version 2 is live")).to_be_visible()
    button(page, "Redo").click()
    expect(card(page, "c2")).to_have_count(0)
    button(page, "Undo").click()
    button(page, "Tidy layout").click()
    save_as(page, 3)
    places = [each["position"] for each in live()["cards"]]
    assert dragged != places[0]
    assert places[0]["y"] < places[1]["y"] < places[2]["y"]


def test_a_card_added_to_a_large_graph_is_shown_close_up(api, server, open_editor):
    save(api, server, graph(("member_joined", {}), *[("send_dm", {"text": "Hi"})] * 30))
    page = open_editor()
    add_card(page, "boost started")
    expect(card(page, "c32")).to_be_in_viewport(ratio=1)
    until(lambda: card(page, "c32").bounding_box()["width"] > 200)


def test_a_command_is_not_saved_without_its_reply_and_is_tested_with_its_options(api, server, page_of, owner):
    option = {"name": "drink", "description": "What to pour", "type": "text", "required": True}
    body = {"name": "pour", "description": "Pours", "mode": "graph", "reply": "Enjoy", "options": [option]}
    command = api.post(f"servers/{server.pk}/commands/", body).json()
    page = page_of(owner, f"/servers/{server.pk}/commands/{command['id']}/graph/")
    card(page, "c2").click()
    button(page, "Delete card").click()
    expect(card(page, "c1")).to_contain_text("This command never answers")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("never answers")
    card(page, "c1").click()
    add_card(page, "reply")
    page.get_by_label("Text", exact=True).fill("One {drink}")
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page, "Test").click()
    page.get_by_label("{drink}", exact=True).fill("tea")
    expect(page.locator(".tester").get_by_role("status")).to_contain_text("gets the reply “One tea”")
    looks_right(page, "editor-command")


def test_leaving_warns_only_while_edits_are_unsaved(api, server, open_editor):
    save(api, server, VETERAN)
    page, asked = open_editor(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    card(page, "c1").click()
    page.get_by_label("Level", exact=True).fill("30")
    page.get_by_role("link", name="Run log").click(no_wait_after=True)
    save_as(page, 2)
    page.get_by_role("link", name="Run log").click()
    expect(page.get_by_role("heading", name="Run log")).to_be_visible()
    assert asked == ["beforeunload"]


def test_a_role_deleted_in_discord_flags_its_card_at_once(api, server, guild, open_editor):
    save(api, server, VETERAN)
    page = open_editor()
    expect(card(page, "c3")).to_contain_text("@Veteran")
    page.wait_for_load_state("networkidle")
    Mirror(sandbox=False).apply("GUILD_ROLE_DELETE", {"guild_id": guild["id"], "role_id": role_id(guild, "Veteran")})
    expect(card(page, "c3")).to_contain_text("@Veteran was deleted in Discord")


@pytest.mark.parametrize("options", [{"color_scheme": "dark"}, PHONE], ids=["desktop", "phone"])
def test_a_test_lights_its_path_even_for_someone_who_may_not_edit(api, server, open_editor, teammate, options, request):
    save(api, server, RICH)
    page = open_editor(teammate, **options)
    lit = page.locator(".card.lit strong")
    expect(button(page, "Save")).to_have_count(0)
    card(page, "c1").press("Delete")
    button(page, "Test").click()
    expect(lit).to_have_text(["Level reached", "Is a booster", "Send DM"])
    pick(page.get_by_label("As a real member"), "Fox")
    expect(lit).to_have_text(["Level reached", "Is a booster", "Give role", "Send message"])
    expect(page.locator(".tester").get_by_role("status")).to_contain_text("gets @Veteran for 7 days")
    looks_right(page, f"editor-test-{request.node.callspec.id}")
    page.get_by_label("Level", exact=True).fill("24")
    expect(page.get_by_text("No trigger matches")).to_be_visible()
    assert not OutboxItem.objects.exists()


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}], ids=["desktop", "phone"])
def test_an_old_version_is_rehearsed_drawn_and_restored(api, server, open_editor, live, options, request):
    first = save(api, server, RICH)
    later = json.loads(json.dumps(first).replace('"level": 25', '"level": 30').replace('"c5"', '"c6"'))
    save(api, server, later)
    page = open_editor(**options)
    button(page, "Version history").click()
    expect(page.get_by_role("dialog")).to_contain_text("Version 2")
    looks_right(page, f"editor-history-{request.node.callspec.id}")
    button(page, "Compare").click()
    expect(page.locator(".rehearsal > li").first).to_contain_text("reaches level 30")
    expect(page.locator(".change-canvas .card-note")).to_have_text(["Changed", "Added", "Removed"])
    looks_right(page, f"editor-restore-{request.node.callspec.id}")
    page.locator(".change-canvas").scroll_into_view_if_needed()
    screenshot(page, f"editor-change-{request.node.callspec.id}")
    button(page, "Restore").click()
    expect(page.get_by_text("Version 3 is live")).to_be_visible()
    assert live() == first


def test_a_template_is_saved_exported_imported_and_copied_with_new_ids(server, team, world, open_editor, live):
    other_guild = add_sample_server(world, "Second Hall")
    other = mirror(world, other_guild, team)
    page = open_editor()
    button(page, "Start from a template").click()
    page.get_by_role("button", name="Wordle bonus").click()
    button(page, "Add the cards").click()
    button(page, "1 problem").click()
    pick(page.get_by_label("Channel", exact=True), "#wordle")
    save_as(page, 1)
    button(page, "Templates, import and export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a backup").click()
    page.get_by_label("Import a file").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"{"})
    expect(page.get_by_role("alert")).to_contain_text("This is not JSON")
    looks_right(page, "editor-library")
    latin = json.dumps(graph(("send_dm", {"text": "Félicitations"})), ensure_ascii=False).encode("latin-1")
    page.get_by_label("Import a file").set_input_files({"name": "b.json", "mimeType": "text/plain", "buffer": latin})
    expect(page.get_by_role("alert")).to_contain_text("Save it as UTF-8")
    page.get_by_label("Import a file").set_input_files(download.value.path())
    button(page, "Add beside my cards").click()
    save_as(page, 2)
    assert [(each["from"], each["to"]) for each in live()["links"]][2:] == [("c4", "c5"), ("c5", "c6")]
    button(page, "Templates, import and export").click()
    page.get_by_role("link", name="Copy to Second Hall").click()
    expect(page.get_by_text("Unsaved edits")).to_be_visible()
    save_as(page, 1)
    assert live(other)["cards"][2]["fields"]["channel"] == channel_id(other_guild, "wordle")
    assert live()["cards"][2]["fields"]["channel"] == str(server.channels.get(name="wordle").pk)


def test_replacing_a_graph_with_its_backup_keeps_the_ids_that_hold_once_counts(api, server, open_editor, live):
    cards = [("level_reached", {"level": 5}), ("once", {})]
    backup = save(api, server, graph(*cards, ("grant_xp", {"amount": 5000})))
    save(api, server, graph(*cards, ("grant_xp", {"amount": 1})))
    page = open_editor()
    button(page, "Templates, import and export").click()
    file = {"name": "backup.json", "mimeType": "text/plain", "buffer": json.dumps(backup).encode()}
    page.get_by_label("Import a file").set_input_files(file)
    button(page, "Replace my cards").click()
    save_as(page, 3)
    assert (live()["links"], live()["cards"][2]["fields"]) == (backup["links"], {"amount": 5000})


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}], ids=["desktop", "phone"])
def test_the_run_log_says_why_and_leads_to_the_broken_card(api, server, page_of, owner, options, request):
    save(api, server, RICH)
    for row in server.members.filter(name__in=["Fox", "Wren"]):
        fire(server, [(row.name, Event("level_up", Member.from_row(row), {"level": 25}))])
    OutboxItem.objects.update(state="sent")
    OutboxItem.objects.filter(kind="add_role").update(state="failed", error_code=50013)
    server.roles.filter(name="Veteran").update(position=50)
    page = page_of(owner, f"/servers/{server.pk}/runs/", **options)
    looks_right(page, f"run-log-{request.node.callspec.id}")
    page.get_by_role("searchbox").fill("fox")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.get_by_role("article")).to_contain_text("drag its role above this one")
    page.get_by_role("link", name="Show the card").click()
    expect(page.get_by_role("region", name="Give role")).to_contain_text("above the bot's role")
