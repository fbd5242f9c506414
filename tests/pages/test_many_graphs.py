"""The list of graphs, the table of level roles, and whom a save affects, in Chromium."""

import pytest
from playwright.sync_api import expect

from graphs.language.events import Event
from graphs.runtime.live import fire
from tests.pages.test_assistant import Panel
from tests.pages.test_editor import PHONE, button, card, looks_right
from tests.support.browser import pick
from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS, Graphs, graph, save
from tests.support.levels import ladder
from tests.support.people import mirror
from tomori.discord.events import Member
from tomori.sandbox.sample import add_sample_server


@pytest.fixture
def graphs(api, server):
    return Graphs(api, server)


def row(page, name):
    return page.get_by_role("listitem").filter(has=page.get_by_role("link", name=name, exact=True))


def test_graphs_are_made_switched_searched_copied_and_deleted(page_of, owner, server, graphs, levels, world, team):
    other = mirror(world, add_sample_server(world), team)
    other.roles.filter(name="Veteran").update(name="Elder")
    graphs.add("Veterans", VETERAN)
    graphs.add("Boosts", graph(("boost_ended", {}), ("remove_role", {"role": "Veteran"})))
    levels.put_at("Fox", 30)
    page = page_of(owner, f"/servers/{server.pk}/graphs/")
    expect(row(page, "Veterans")).to_contain_text("When a member reaches level 25 → Give role: @Veteran")
    expect(row(page, "Boosts")).to_contain_text("which “Veterans” gives")
    button(page, "Duplicate “Veterans”").click()
    expect(row(page, "Veterans (2)")).to_contain_text("Off")
    looks_right(page, "graphs")
    page.on("dialog", lambda question: question.accept())
    button(page, "Delete “Boosts”").click()
    expect(row(page, "Boosts")).to_have_count(0)

    row(page, "Veterans").get_by_role("checkbox").click()
    expect(row(page, "Veterans")).to_contain_text("Off")
    row(page, "Veterans (2)").get_by_role("checkbox").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 member would gain @Veteran")
    button(page, "Switch on").click()
    expect(page.get_by_role("link", name="Sync roles now…")).to_be_visible()

    button(page, "Rename “Veterans (2)”").click()
    page.get_by_label("Name", exact=True).fill("Veterans")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("already has a graph called “Veterans”")
    page.get_by_label("Name", exact=True).fill("Elders")
    page.keyboard.press("Enter")

    expect(row(page, "Elders")).to_be_visible()
    page.get_by_role("searchbox").fill("elders véteran")
    expect(page.get_by_text("1 card found.")).to_be_visible()
    page.get_by_role("link", name="Give role: @Veteran").click()
    expect(page.get_by_role("heading", name="Elders")).to_be_visible()
    expect(page.get_by_role("region", name="Give role")).to_be_visible()
    page.get_by_role("link", name="All graphs").click()
    page.get_by_role("searchbox").fill("")

    page.set_viewport_size(PHONE["viewport"])
    looks_right(page, "graphs-phone")
    button(page, "New graph").click()
    page.keyboard.type("Welcome\n")
    expect(page.get_by_role("heading", name="No cards yet")).to_be_visible()
    page.get_by_role("link", name="All graphs").click()
    button(page, "Copy “Elders” to another server").click()
    button(page, "Copy").click()
    expect(page.get_by_text("This graph is switched off")).to_be_visible()
    expect(button(page, "1 problem")).to_be_visible()
    assert f"/servers/{other.pk}/graphs/" in page.url
    looks_right(page, "graph-copied")


def test_a_table_is_filled_in_rehearsed_saved_and_synced(page_of, owner, server, levels, api):
    levels.put_at("Wren", 12)
    page = page_of(owner, f"/servers/{server.pk}/levels/roles/")
    button(page, "Start a table").click()
    pick(page.get_by_role("combobox", name="Role 1"), "@Newcomer")
    button(page, "Add a level").click()
    page.keyboard.type("20")
    pick(page.get_by_role("combobox", name="Role 2"), "@Veteran")
    button(page, "Add a row below row 1").click()
    expect(page.get_by_label("Level 2")).to_have_value("12")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Row 2: “Role” is required.")
    page.reload()
    pick(page.get_by_role("combobox", name="Role 2"), "@Regular")
    page.get_by_label("Keep only the highest").check()
    page.get_by_label("Announcement").fill("{member} is now {role}!")
    looks_right(page, "level-table")
    button(page, "Save").click()
    page.get_by_text("1 member would gain @Regular").click()
    expect(page.get_by_role("dialog")).to_contain_text("Wren")
    looks_right(page, "impact")
    button(page, "Cancel").click()
    assert api.get(f"servers/{server.pk}/reward-graph/").json()["version"] == 0
    button(page, "Save").click()
    button(page, "Save and go live").click()
    page.get_by_role("link", name="Sync roles now…").click()
    expect(page.get_by_role("dialog").get_by_role("row", name="Wren")).to_contain_text("@Regular")
    button(page, "Cancel").click()

    page.get_by_label("Level 3").fill("90")
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert api.get(f"servers/{server.pk}/reward-graph/").json()["version"] == 2


def test_a_ladder_is_folded_in_the_editor(page_of, owner, server, api):
    save(api, server, ladder(lambda level, role: "Well done, {member}"))
    page = page_of(owner, f"/servers/{server.pk}/rewards/")
    expect(page.get_by_text("11 cards give 3 level roles.")).to_be_visible()
    button(page, "Fold into a table").click()
    expect(page.locator(".stage .react-flow__node")).to_have_count(1)
    page.locator(".stage .react-flow__node").click()
    expect(page.get_by_label("Level 3")).to_have_value("20")
    looks_right(page, "level-table-card")
    button(page, "Save").click()
    expect(page.get_by_text("Version 2 is live")).to_be_visible()


def test_a_proposal_for_a_named_graph_shows_whom_it_affects(page_of, owner, graphs, levels, model):
    added = graphs.add("Veterans")
    levels.put_at("Fox", 30)
    model.will(proposes(VETERAN_OPERATIONS))
    page = page_of(owner, added["url"])
    Panel(page).send("Veteran at 25 for boosters")
    button(page, "See changes").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 member would gain @Veteran")
    looks_right(page, "review-impact")
    button(page, "Apply").click()
    expect(page.get_by_role("link", name="Sync roles now…")).to_be_visible()
    assert [each["version"] for each in graphs.listed()] == [0, 1]


def test_cards_show_their_counts_and_a_test_lights_one_that_warns(page_of, owner, server, api, graphs):
    save(api, server, VETERAN)
    graphs.add("Boosts", graph(("boost_ended", {}), ("remove_role", {"role": "Veteran"})))
    for name in ("Wren", "Fox"):
        fire(server, [(name, Event("level_up", Member.from_row(server.members.get(name=name)), {"level": 25}))])
    page = page_of(owner, f"/servers/{server.pk}/rewards/")
    expect(card(page, "c1")).to_contain_text("ran 2")
    button(page, "Test").click()
    pick(page.get_by_label("As a real member"), "Fox")
    expect(card(page, "c3").locator(".card.lit.warning")).to_contain_text("ran 1")
    looks_right(page, "counts")
    card(page, "c3").get_by_role("link", name="ran 1").click()
    expect(page.get_by_text("Fox reaches level 25")).to_be_visible()
    expect(page.get_by_text("Wren reaches level 25")).to_have_count(0)
