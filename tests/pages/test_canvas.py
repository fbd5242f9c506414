"""The canvas's tools and the pickers, in Chromium."""

import re
from itertools import combinations

from playwright.sync_api import expect

from tests.pages.test_editor import add_card, button, card, save_as
from tests.pages.test_graph_language import JOINED, field, live, rewards  # noqa: F401
from tests.support.browser import pick, screenshot
from tests.support.commands import Commands
from tests.support.graphs import VETERAN, graph, save
from tests.support.looks import check_page
from tests.support.people import mirror, role_id
from tests.support.waiting import until
from tomori.sandbox.sample import add_sample_server
from tomori.servers.models import Channel, Role
from tomori.servers.permissions import ChannelType

DM = ("send_dm", {"text": "Hi"})


def placed(document, *places):
    cards = [each | {"position": {"x": x, "y": y}} for each, (x, y) in zip(document["cards"], places, strict=True)]
    return document | {"cards": cards}


def ladder(rungs):
    cards = [each for at in range(rungs) for each in (("level_reached", {"level": at + 1}), dm(f"Rung {at + 1}"))]
    return graph(*cards, links=[f"c{2 * at + 1} next c{2 * at + 2}" for at in range(rungs)])


def dm(text):
    return "send_dm", {"text": text}


def links_in(document):
    return [" ".join(each.values()) for each in document["links"]]


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end, *, drop=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + 2, start[1] + 2)
    page.mouse.move(*end, steps=4)
    if drop:
        page.mouse.up()


def boxes_of(page, selector=".stage :is(.card, .sticky-note)"):
    return page.locator(selector).evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")


def overlapping(boxes):
    return [
        (a, b)
        for a, b in combinations(boxes, 2)
        if a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
    ]


def wait_for_check(page):
    """Its notice moves the canvas down, and with it whatever was measured before."""
    expect(page.get_by_text("Levels are off")).to_be_visible()


def news(page):
    return page.locator(".board-news")


def test_links_are_dropped_on_cards_and_on_the_canvas_and_a_card_on_a_link(rewards, live):  # noqa: F811
    document = graph(JOINED, dm("Two"), dm("Loose"), dm("Other"), links=["c1 next c2"])
    page = rewards(placed(document, (0, 0), (0, 140), (300, 0), (300, 300)))
    links = page.locator(".react-flow__edge")
    expect(card(page, "c3").locator(".card")).to_have_class(re.compile("warning"))
    x, y = middle(card(page, "c1").locator(".source"))
    drag(page, middle(card(page, "c3")), (x, y + 40), drop=False)
    expect(page.locator(".landing")).to_have_count(1)
    page.mouse.up()
    expect(links).to_have_count(2)
    assert overlapping(boxes_of(page)) == []
    page.keyboard.press("Control+z")
    expect(links).to_have_count(1)
    page.keyboard.press("Control+y")
    expect(links).to_have_count(2)

    drag(page, middle(card(page, "c2").locator(".source")), middle(card(page, "c4")))
    expect(links).to_have_count(3)
    drag(page, middle(card(page, "c4").locator(".source")), middle(card(page, "c3")))
    expect(news(page)).to_contain_text("in a circle")
    drag(page, middle(card(page, "c4").locator(".source")), middle(card(page, "c1")))
    expect(news(page)).to_contain_text("no link can lead to it")

    x, y = middle(card(page, "c4").locator(".source"))
    drag(page, (x, y), (x + 150, y + 70))
    expect(page.get_by_role("dialog").get_by_role("heading", name="When…")).to_have_count(0)
    page.keyboard.type("announce")
    page.keyboard.press("Enter")
    expect(card(page, "c5")).to_contain_text("Send message")
    pick(field(page, "Channel"), "#general")
    field(page, "Text").fill("**Bold** news")

    card(page, "c1").click()
    button(page, "Put a card in between").press("Enter")
    page.keyboard.type("booster")
    page.keyboard.press("Enter")
    expect(card(page, "c6")).to_be_visible()
    save_as(page, 2)
    assert links_in(live()) == ["c1 next c6", "c6 yes c3", "c3 next c2", "c2 next c4", "c4 next c5"]
    assert live()["cards"][4]["position"]["x"] > 400
    assert overlapping(boxes_of(page)) == []
    button(page, "Test").click()
    page.get_by_role("checkbox").first.check()
    expect(page.get_by_role("region", name="In Discord").locator(".discord-message strong")).to_have_text("Bold")
    expect(page.locator(".tester").get_by_role("status")).to_contain_text("“Bold news” is posted")
    screenshot(page, "canvas-linked")


def test_a_large_graph_is_searched_grouped_noted_and_tidied_by_keyboard(rewards, live):  # noqa: F811
    page = rewards(placed(ladder(30), *[(270 * (at // 2), 140 * (at % 2)) for at in range(60)]))
    keys = page.keyboard
    expect(page.get_by_role("img", name="Map of the graph")).to_be_visible()
    button(page, "Keys and gestures").press("Enter")
    check_page(page, "canvas-keys")
    keys.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    keys.press("Control+f")
    keys.type("nothing like it")
    expect(page.get_by_text("No card matches")).to_be_visible()
    keys.press("Escape")
    keys.type("rung 1")
    screenshot(page, "canvas-search")
    keys.type("7")
    keys.press("Enter")
    expect(card(page, "c34")).to_be_focused()
    until(lambda: card(page, "c34").bounding_box()["width"] > 200)
    for key, reached in (("Control+ArrowUp", "c33"), ("Control+ArrowRight", "c35"), ("Control+ArrowDown", "c36")):
        keys.press(key)
        expect(card(page, reached)).to_be_focused()
        keys.press("Shift+Space")
    expect(page.get_by_text("4 selected")).to_be_visible()
    keys.press("Control+g")
    expect(field(page, "Name")).to_be_focused()
    keys.type("<b>Late</b> rungs")
    keys.press("Escape")
    frame = page.get_by_role("group", name="Group: <b>Late</b> rungs")
    expect(frame).to_be_focused()
    keys.press("Space")
    keys.press("Shift+ArrowDown")
    keys.press("n")
    expect(field(page, "Text")).to_be_focused()
    keys.type("Ask Mirri before changing these")
    check_page(page, "canvas-note")
    field(page, "Text").press("Escape")
    save_as(page, 2)
    expect(page.locator(".editor :focus:not(:disabled)")).to_have_count(1)
    assert sorted(live()["groups"][0]["cards"]) == ["c33", "c34", "c35", "c36"]
    assert [each["position"]["y"] for each in live()["cards"][30:36]] == [0, 140, 50, 190, 50, 190]

    button(page, "Tidy layout").press("Enter")
    until(lambda: card(page, "c1").bounding_box()["y"] < card(page, "c59").bounding_box()["y"])
    until(lambda: 220 * 0.35 < card(page, "c1").bounding_box()["width"] < 200)
    assert overlapping(boxes_of(page)) == []
    screenshot(page, "canvas-tidy")
    keys.press("Control+f")
    keys.type("c34")
    keys.press("Enter")
    expect(card(page, "c34")).to_be_focused()
    keys.press("Delete")
    expect(card(page, "c34")).to_have_count(0)
    expect(page.locator(".react-flow__node:focus")).to_have_count(1)
    keys.press("Enter")
    button(page, "Delete card").press("Enter")
    expect(page.locator(".stage .react-flow")).to_be_focused()
    page.reload()
    expect(page.locator(".sticky-note")).to_have_text("Ask Mirri before changing these")
    expect(page.locator(".stage .card")).to_have_count(58)


def test_tidying_folds_a_long_chain_and_a_wide_fan_and_keeps_strangers_out_of_a_frame(api, server, rewards):  # noqa: F811
    fan = graph(JOINED, *[DM] * 40, links=[f"c1 next c{at}" for at in range(2, 42)])
    page = rewards(fan)
    for name, document in (("fan", fan), ("chain", graph(JOINED, *[DM] * 40))):
        save(api, server, document)
        page.reload()
        expect(page.locator(".react-flow__edge")).to_have_count(40)
        assert 220 * 0.35 < card(page, "c1").bounding_box()["width"] < 200
        assert overlapping(boxes_of(page)) == []
        screenshot(page, f"canvas-{name}")
    small = graph(JOINED, *[DM] * 5, links=[f"c1 next c{at}" for at in range(2, 7)])
    save(api, server, small | {"groups": [{"id": "g", "name": "Ends", "cards": ["c2", "c6"]}]})
    page.reload()
    expect(page.locator(".react-flow__edge")).to_have_count(5)
    assert len(overlapping(boxes_of(page, ".stage :is(.card, .group-frame)"))) == 2

    wait_for_check(page)
    before = [card(page, each).bounding_box()["y"] for each in ("c2", "c6", "c3")]
    x, y = middle(page.get_by_text("Ends"))
    drag(page, (x, y), (x, y + 152))
    expect(page.get_by_text("Unsaved edits")).to_be_visible()
    after = [card(page, each).bounding_box()["y"] for each in ("c2", "c6", "c3")]
    assert [round(new - old, -1) for old, new in zip(before, after, strict=True)] == [150, 150, 0]


def test_cards_are_pasted_here_in_another_server_and_in_a_command(api, server, team, world, rewards, live):  # noqa: F811
    other_guild = add_sample_server(world, "Second Hall")
    other = mirror(world, other_guild, team)
    page = rewards(VETERAN | {"groups": [{"id": "g", "name": "Reward", "cards": ["c2", "c3"]}]})
    keys, cards = page.keyboard, page.locator(".stage .card")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for junk in ("Dear diary", '{"cards": [7]}', '{"cards": [{"id": "a", "type": "wait", "fields": 3}]}'):
        page.evaluate("text => navigator.clipboard.writeText(text)", junk)
        button(page, "Paste").click()
        expect(news(page)).to_contain_text(re.compile("holds no cards|cards.0"))
        button(page, "Dismiss").click()
    expect(page.get_by_text("Version 1 is live")).to_be_visible()

    card(page, "c1").click()
    card(page, "c3").click(modifiers=["Shift"])
    expect(page.get_by_text("2 selected")).to_be_visible()
    first, last = card(page, "c1").bounding_box(), card(page, "c3").bounding_box()
    keys.down("Shift")
    drag(page, (first["x"] - 60, first["y"] - 20), (last["x"] + 280, last["y"] + last["height"] + 40))
    keys.up("Shift")
    expect(page.get_by_text("4 selected")).to_be_visible()
    keys.press("Control+c")
    for count in (6, 9):
        keys.press("Control+v")
        expect(cards).to_have_count(count)
    expect(card(page, "c7")).to_be_focused()
    assert overlapping(boxes_of(page)) == []
    screenshot(page, "canvas-pasted")
    keys.press("Control+x")
    expect(cards).to_have_count(6)
    save_as(page, 2)
    assert links_in(live())[2:] == ["c4 next c5", "c5 yes c6"]
    assert [each["cards"] for each in live()["groups"]] == [["c2", "c3"], ["c5", "c6"]]

    page.goto(f"/servers/{other.pk}/rewards/")
    expect(page.get_by_text("No cards yet")).to_be_visible()
    keys.press("Control+v")
    expect(cards).to_have_count(3)
    save_as(page, 1)
    stored = api.get(f"servers/{other.pk}/reward-graph/").json()["graph"]
    assert stored["cards"][2]["fields"] == {"role": role_id(other_guild, "Veteran")}

    commands = Commands(api, server)
    page.goto(f"/{commands.path}{commands.add(mode='graph')['id']}/graph/")
    expect(cards).to_have_count(2)
    keys.press("Control+v")
    expect(news(page)).to_contain_text("1 card was left out")
    expect(cards).to_have_count(4)
    keys.press("Control+a")
    keys.press("Control+d")
    expect(news(page)).to_contain_text("it would answer twice")
    button(page, "Templates, import and export").click()
    page.locator(".gallery > li > button").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("it would answer twice")
    screenshot(page, "canvas-twice")


def test_notes_and_groups_merge_with_a_teammates_save(api, server, rewards, live):  # noqa: F811
    def annotated(first, second, members):
        notes = [{"id": "a", "text": first, "position": {"x": 300, "y": 0}}]
        notes += [{"id": "b", "text": second, "position": {"x": 300, "y": 100}}]
        groups = [{"id": "g", "name": "Reward", "cards": members}]
        return placed(VETERAN, (0, 0), (0, 170), (0, 340)) | {"notes": notes, "groups": groups}

    page = rewards(annotated("First", "Second", ["c2"]))
    page.get_by_role("group", name="Note: First").click()
    field(page, "Text").fill("Mine")
    button(page, "Select several").click()
    page.locator(".group-frame").get_by_text("Reward").click()
    card(page, "c3").click()
    button(page, "Make a group").click()
    save(api, server, annotated("Theirs", "Also theirs", ["c1", "c2"]))
    expect(page.locator(".clash")).to_contain_text(re.compile("Note.*Theirs.*Mine"))
    button(page, "Keep mine").click()
    save_as(page, 3)
    assert [each["text"] for each in live()["notes"]] == ["Mine", "Also theirs"]
    assert live()["groups"] == [{"id": "g", "name": "Reward", "cards": ["c1", "c2", "c3"]}]
    while button(page, "Undo").is_enabled():
        button(page, "Undo").click()
    save_as(page, 4)
    assert [each["text"] for each in live()["notes"]] == ["Theirs", "Also theirs"]
    assert live()["groups"][0]["cards"] == ["c1", "c2"]


def test_pickers_search_long_lists_and_a_problem_covers_no_neighbour(server, rewards, live):  # noqa: F811
    start = 10**16
    Role.objects.bulk_create(
        Role(id=start + at, server=server, name=f"Team {at}", color=at * 65000) for at in range(250)
    )
    Channel.objects.create(id=start, server=server, name="Games", type=ChannelType.CATEGORY, position=99)
    Channel.objects.bulk_create(
        Channel(id=start + at, server=server, name=f"table-{at}", parent_id=start) for at in range(1, 501)
    )
    page = rewards(placed(graph(JOINED, ("give_role", {"role": "Regular"}), DM), (0, 0), (0, 100), (0, 185)), "c2")
    keys, role, options = page.keyboard, field(page, "Role"), page.get_by_role("listbox").get_by_role("option")
    height = card(page, "c2").evaluate("card => card.offsetHeight")
    role.click()
    wait_for_check(page)
    expect(options.filter(has_text="@Admin")).to_contain_text("Above the bot's role")
    screenshot(page, "picker-roles")
    keys.type("admin")
    keys.press("Enter")
    expect(card(page, "c2")).to_contain_text("@Admin is above the bot's role")
    assert card(page, "c2").evaluate("card => card.offsetHeight") == height
    screenshot(page, "canvas-problem")
    keys.type("vet")
    keys.press("Escape")
    expect(role).to_have_value("@Admin")
    keys.type("249 team")
    expect(options.locator(".swatch")).to_have_css("background-color", "rgb(246, 246, 168)")
    keys.press("Tab")
    expect(role).to_have_value("@Team 249")
    role.press("ArrowDown")
    expect(page.get_by_role("option", name="@Team 249", selected=True)).to_be_in_viewport()
    keys.press("Escape")
    keys.press("Escape")
    expect(card(page, "c2")).to_be_focused()

    keys.press("Space")
    add_card(page, "send message")
    expect(field(page, "Channel")).to_be_focused()
    keys.press("ArrowDown")
    expect(options.filter(has_text="#rules")).to_contain_text("The bot may not write here")
    expect(page.locator(".picker-heading").last).to_have_text("Games")
    check_page(page, "picker-channels")
    keys.type("games 500")
    expect(options).to_have_text([re.compile("#table-500 Games")])
    keys.press("Enter")
    field(page, "Text").fill("Hello")
    save_as(page, 2)
    assert [live()["cards"][at]["fields"].get(name) for at, name in ((1, "role"), (3, "channel"))] == [
        str(start + 249),
        str(start + 500),
    ]
