"""The ✨ panel, its composer and the Agent Builder, in Chromium."""

import pytest
from playwright.sync_api import expect

from assistant.models import Message, Proposal, Switches
from commands.models import Agent
from tests.commands.test_skill_files import SEVERAL
from tests.support.assistant import add_skill
from tests.support.browser import screenshot
from tests.support.commands import Commands
from tests.support.endpoint import calls, proposes, refuses, says
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS, graph, save
from tests.support.looks import check_page
from tests.support.mcp_server import TOKEN, URL
from tests.support.waiting import until


class Panel:
    def __init__(self, page):
        page.get_by_role("button", name="Assistant", exact=True).click()
        self.page, self.log = page, page.get_by_role("log")
        self.box = page.get_by_role("combobox", name="Message to the assistant")
        self.options = page.get_by_role("listbox", name="Commands").get_by_role("option")
        self.selected = page.get_by_role("listbox", name="Commands").get_by_role("option", selected=True)
        expect(self.box).to_be_enabled()

    def send(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)


@pytest.fixture
def open_panel(site, page_of, model, owner, server):
    return lambda user=owner, path="rewards/": Panel(page_of(user, f"/servers/{server.pk}/{path}"))


def test_the_list_opens_filters_explains_and_inserts(open_panel, team):
    add_skill(team, "usage")
    panel = open_panel()
    page, box = panel.page, panel.box

    box.press("/")
    expect(page.get_by_role("group", name="Built-in commands").get_by_role("option")).to_have_text(["/usage"])
    expect(page.get_by_role("group", name="Skill commands").get_by_role("option")).to_have_count(7)
    expect(panel.options.last).to_contain_text("Name reserved")
    box.press("ArrowDown")
    expect(box).to_have_attribute("aria-activedescendant", "skill-explain")
    expect(panel.selected).to_have_accessible_description("Tells this graph in plain words.")
    panel.options.filter(has_text="/why").hover()
    expect(page.get_by_text("Finds why a member did or did not get a reward.")).to_be_visible()
    assert page.get_by_role("listbox").bounding_box()["y"] < box.bounding_box()["y"]
    check_page(page, "commands")

    panel.options.filter(has_text="/why").get_by_title("About the skill").click()
    expect(page.get_by_role("dialog", name="Graphs").get_by_role("term")).to_have_count(4)
    screenshot(page, "skill")
    page.keyboard.press("Escape")
    expect(box).to_be_focused()
    page.keyboard.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")

    box.press_sequentially("sum")
    expect(panel.options).to_have_count(1)
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True, "bubbles": True})
    expect(box).to_have_value("/sum")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Community")).to_contain_text("/weekly-report")
    page.keyboard.press("Escape")
    box.press("Enter")
    page.keyboard.type("general")
    expect(box).to_have_value("/summarize general")
    expect(panel.options).to_have_count(0)


def test_a_slip_is_blocked_and_usage_stays_on_this_screen(open_panel, model, teammate):
    panel, theirs = open_panel(), open_panel(teammate)
    panel.send("/wekly-report")
    expect(panel.page.get_by_role("alert")).to_have_text("/wekly-report is not a command. Did you mean /weekly-report?")
    expect(panel.box).to_have_value("/wekly-report")
    model.will(says("Hello."))
    panel.send("Hi")
    expect(theirs.log).to_contain_text("Hello.")

    panel.send("/usage ")

    usage = panel.page.get_by_role("region", name="Usage of this conversation")
    expect(usage.get_by_role("cell")).to_have_text(["scripted", "100", "20", "0"])
    expect(usage.get_by_role("link")).to_have_attribute("href", "/teams/lantern/usage/")
    check_page(panel.page, "usage")
    expect(theirs.log).not_to_contain_text("Usage")
    panel.box.fill("/wekly-report now")
    expect(panel.page.get_by_text("Did you mean /weekly-report? This will be sent as an ordinary")).to_be_visible()
    gate = model.will_hold(says("| Day | XP |\n|---|--:|\n| Monday | 5 |"))
    theirs.send("A table")
    expect(panel.box).to_be_disabled()
    gate.set()
    expect(usage.get_by_role("cell")).to_have_text(["scripted", "200", "40", "0"])
    expect(panel.log.locator(".markdown").get_by_role("cell")).to_have_text(["Monday", "5"])
    expect(panel.box).to_be_focused()
    check_page(panel.page, "table")
    panel.page.reload()
    expect(Panel(panel.page).log).to_contain_text("Hello.")
    expect(usage).to_have_count(0)
    assert (Message.objects.count(), len(model.requests)) == (4, 2)


def test_an_agent_built_in_the_browser_gains_a_skill_mid_conversation(open_panel, page_of, owner, model):
    builder = page_of(owner, "/teams/lantern/agents/")
    builder.get_by_role("link", name="New agent").click()
    builder.get_by_label("Name").fill("Host")
    builder.get_by_label("Instructions").fill("Be jolly.")
    check_page(builder, "agent")
    builder.get_by_role("button", name="Save").click()
    panel = open_panel()
    panel.page.get_by_label("Agent", exact=True).select_option("Host")
    panel.box.press("/")
    expect(panel.page.get_by_role("link", name="Attach one in the Agent Builder.")).to_be_visible()
    check_page(panel.page, "no-skills")
    model.otherwise = says("Ho ho.")
    panel.send("Hello")
    expect(panel.log).to_contain_text("With Host")

    file = {"name": "SKILL.md", "mimeType": "text/markdown", "buffer": SEVERAL.encode()}
    builder.get_by_label("SKILL.md files").set_input_files(file)
    builder.get_by_label("Host").check()
    builder.get_by_role("button", name="Import").click()
    check_page(builder, "builder")
    builder.get_by_role("link", name="events", exact=True).click()
    builder.get_by_role("region", name="/announce").get_by_label("Delete").check()
    another = builder.get_by_role("region", name="Another command")
    another.get_by_label("Command").fill("recap")
    another.get_by_label("What it does").fill("Writes a recap.")
    check_page(builder, "skill-form")
    builder.get_by_role("button", name="Save", exact=True).click()

    panel.box.press("/")
    expect(panel.options).to_have_text(["/usage", "/planevents", "/not-listedevents", "/recapevents"])
    panel.send("/plan a film night")
    panel.log.get_by_text("Ran plan").click()
    expect(panel.log.get_by_role("definition")).to_contain_text(["a film night", "a film night", "Times are in UTC."])
    expect(panel.log.get_by_text("Ho ho.")).to_have_count(2)
    check_page(panel.page, "steps")


def test_the_last_of_many_commands_is_reached_by_keyboard_and_by_scrolling(open_panel, team):
    add_skill(team, "pack", *(f"task-{number}" for number in range(100)))
    panel = open_panel()
    panel.box.press("/")
    expect(panel.options.first).to_be_visible()
    until(lambda: panel.options.last.scroll_into_view_if_needed() or panel.options.count() == 107)
    panel.box.press("Escape")
    panel.box.press("ArrowDown")
    panel.box.press("ArrowUp")
    expect(panel.selected).to_contain_text("/task-99")
    expect(panel.selected).to_be_in_viewport()


def test_the_asker_steers_and_stops_while_teammates_wait(open_panel, model, teammate):
    panel, theirs = open_panel(), open_panel(teammate)
    gate = model.will_hold(calls("explain"))

    def thinks(exchange):
        exchange.start_stream()
        exchange.chunk(reasoning_content="Weighing level 30")
        model.will_hold(says()).wait(60)

    model.will(thinks)
    panel.send("Veteran at 25")
    expect(theirs.box).to_be_disabled()
    expect(theirs.button("Stop")).to_have_count(0)
    expect(panel.button("Stop")).to_be_visible()
    until(lambda: model.requests)
    panel.send("Make it 30")
    expect(panel.log).to_contain_text("To be read at its next step")
    gate.set()
    for part in ("Ran explain", "owner, during the run", "Weighing level 30"):
        expect(theirs.log).to_contain_text(part)
    panel.send("And a DM")
    expect(theirs.log).to_contain_text("And a DM")
    check_page(panel.page, "steering")

    panel.button("Stop").click()

    expect(panel.box).to_have_value("And a DM")
    expect(theirs.box).to_be_enabled()
    expect(theirs.log).to_contain_text("Stopped by owner.")
    expect(theirs.log).not_to_contain_text("And a DM")


def test_conversations_come_and_go_for_the_whole_team(open_panel, model, team, teammate):
    Agent.objects.create(team=team, name="Host")
    panel, theirs = open_panel(), open_panel(teammate)
    expect(panel.button("Delete conversation")).to_have_count(0)
    model.will(refuses("No such model.", 404))
    panel.send("First topic")
    expect(theirs.log).to_contain_text("No such model.")
    theirs.button("Ask again").click()
    expect(theirs.box).to_have_value("First topic")

    theirs.button("New conversation").click()
    expect(theirs.log).not_to_contain_text("First topic")
    expect(theirs.page.get_by_label("Agent", exact=True)).to_be_visible()
    expect(panel.log).to_contain_text("First topic")
    theirs.page.get_by_label("Conversation", exact=True).select_option(label="First topic")
    expect(theirs.log).to_contain_text("First topic")

    panel.page.on("dialog", lambda dialog: dialog.accept())
    panel.button("Delete conversation").click()

    expect(theirs.page.get_by_label("Conversation", exact=True).get_by_role("option")).to_have_text(
        ["New conversation"]
    )
    expect(panel.log).not_to_contain_text("First topic")
    expect(theirs.page.get_by_text("you had open was deleted")).to_be_visible()
    expect(panel.page.get_by_text("you had open was deleted")).to_have_count(0)


def test_typed_text_and_the_open_conversation_survive_ask_again_and_a_reload(open_panel, model, api, server):
    panel = open_panel()
    model.otherwise = proposes([{"op": "remove_card", "card": "c9"}])
    panel.send("First topic")
    expect(panel.log.get_by_text("gave up after three attempts")).to_have_count(1)
    panel.box.fill("Half a thought")
    panel.button("Ask again").last.click()
    expect(panel.box).to_have_value("First topic\nHalf a thought")
    api.post("teams/lantern/conversations/", {})

    panel.page.reload()

    panel = Panel(panel.page)
    expect(panel.box).to_have_value("First topic\nHalf a thought")
    expect(panel.log).to_contain_text("First topic")


def test_an_answer_does_not_take_the_focus_from_where_someone_is_working(open_panel, model):
    panel, gate = open_panel(), model.will_hold(says("Hello."))
    panel.send("Hi")
    expect(panel.box).to_have_attribute("placeholder", "Add something while it works")
    panel.button("Add card").focus()
    gate.set()
    expect(panel.log).to_contain_text("Hello.")
    expect(panel.box).not_to_have_attribute("placeholder", "Add something while it works")
    expect(panel.button("Add card")).to_be_focused()


def test_the_switches_are_kept_and_say_that_the_answer_is_shared(open_panel, owner):
    panel = open_panel()
    panel.button("What the assistant can read").click()
    window = panel.page.get_by_role("dialog")
    expect(window).to_contain_text("The answer itself is shared")
    expect(window.get_by_role("switch", name="other servers")).to_be_checked()
    window.get_by_role("switch", name="remembers here").check()
    until(Switches.objects.filter(user=owner, other_servers=True, server_notes=True).exists)
    check_page(panel.page, "switches")


def test_a_models_text_stays_text_and_its_reasoning_is_folded(open_panel, model):
    panel = open_panel()
    text = "**Bold** <script>alert(1)</script><img src=x> ![spy](/spy.png) [run](javascript:alert(1))"
    model.will(proposes(message=text, reasoning="<b>Because</b>"))
    panel.send("<i>Hi</i>")
    expect(panel.log.locator(".markdown strong")).to_have_text("Bold")
    expect(panel.log.locator("img, script, i, b, a[href^=javascript]")).to_have_count(0)
    expect(panel.log.get_by_text("<b>Because</b>")).to_be_hidden()
    panel.log.get_by_text("Show reasoning").click()
    expect(panel.log.get_by_text("<b>Because</b>")).to_be_visible()


def test_the_review_shows_a_rebuild_its_rehearsal_and_its_drawing(open_panel, model, api, server):
    save(api, server, VETERAN)
    panel = open_panel()
    misspelt = [
        each | {"fields": {"role": "Vetran"}} if each.get("ref") == "role" else each for each in VETERAN_OPERATIONS
    ]
    model.will(proposes(misspelt), proposes(graph=graph(("level_reached", {"level": 30}), ("send_dm", {"text": "Hi"}))))
    panel.send("A DM at level 30")
    expect(panel.log).to_contain_text("New card “Give role” · Role")
    expect(panel.log).to_contain_text("Rebuilds the whole graph")
    check_page(panel.page, "attempts")

    panel.button("See changes").click()

    window = panel.page.get_by_role("dialog")
    expect(window.locator("footer")).to_contain_text("This rebuilds the whole graph")
    expect(window.get_by_role("region", name="Removed")).to_contain_text("Is a booster")
    expect(window.get_by_role("region", name="Changed").get_by_role("cell")).to_have_text(["25", "30"])
    expect(window.get_by_role("listitem").first).to_contain_text("A booster reaches level 25")
    expect(window.get_by_role("figure").locator(".react-flow__node")).to_have_count(4)
    check_page(panel.page, "review")
    panel.button("Cancel").click()
    panel.button("Ask again").last.click()
    expect(panel.button("See changes")).to_have_count(0)


def test_an_open_review_is_made_again_when_a_teammate_saves_first(open_panel, model, api, server):
    panel = open_panel()
    model.will(proposes(VETERAN_OPERATIONS))
    panel.send("Veteran at 25")
    panel.button("See changes").click()
    expect(panel.button("Apply")).to_be_enabled()

    save(api, server, graph(("level_reached", {"level": 2}), ("send_dm", {"text": "Hi"})))

    expect(panel.page.get_by_role("dialog").get_by_role("region", name="Added")).to_contain_text("c5")
    expect(panel.button("Apply")).to_be_disabled()
    panel.button("Continue with their version").click()
    panel.button("Apply").click()
    expect(panel.log).to_contain_text("Applied by owner")
    assert len(api.get(f"servers/{server.pk}/reward-graph/").json()["graph"]["cards"]) == 5


def review_with_an_unsaved_level(open_panel, model, api, server, operations):
    save(api, server, VETERAN)
    panel = open_panel(path="rewards/?card=c1")
    model.will(proposes(operations))
    panel.send("Change it")
    panel.page.get_by_role("spinbutton", name="Level").fill("7")
    panel.button("See changes").click()
    expect(panel.button("Apply")).to_be_enabled()
    return panel, panel.page.get_by_role("dialog")


def test_an_open_review_follows_unsaved_edits_a_teammates_save_and_a_discard(open_panel, model, api, server):
    to_thirty = [{"op": "set_fields", "card": "c1", "fields": {"level": 30}}]
    panel, window = review_with_an_unsaved_level(open_panel, model, api, server, to_thirty)
    expect(window).to_contain_text("They do not go live")
    expect(window).not_to_contain_text("go live too")

    save(api, server, graph(("level_reached", {"level": 2}), ("send_dm", {"text": "Hi"})))
    expect(window).to_contain_text("Saved meanwhile by owner")
    expect(panel.button("Apply")).to_be_disabled()
    check_page(panel.page, "saved-meanwhile")
    window.get_by_role("button", name="Use the saved one").click()
    panel.button("Continue with their version").click()
    expect(window.get_by_role("cell")).to_have_text(["2", "30"])
    expect(panel.button("Apply")).to_be_enabled()

    api.post(f"proposals/{Proposal.objects.get().pk}/discard/")
    expect(window).to_contain_text("no longer open")
    expect(panel.button("Apply")).to_be_disabled()


def test_an_apply_whose_answer_is_lost_ends_as_one_that_was_answered(open_panel, model, api, server):
    panel, window = review_with_an_unsaved_level(open_panel, model, api, server, VETERAN_OPERATIONS)
    panel.page.route("**/apply/", lambda route: (route.fetch(), route.abort()))

    panel.button("Apply").click()

    expect(window).to_have_count(0)
    expect(panel.page.locator(".stage .react-flow__node")).to_have_count(6)
    expect(panel.page.locator(".clash")).to_have_count(0)
    assert api.get(f"servers/{server.pk}/reward-graph/").json()["version"] == 2


def test_a_commands_editor_has_the_panel_and_its_proposal_is_for_that_graph_alone(open_panel, model, api, server):
    commands = Commands(api, server)
    command = commands.add_graph("hello", ("reply", {"text": "Hi"}))
    panel, elsewhere = open_panel(path=f"commands/{command['id']}/graph/"), open_panel()
    model.will(proposes([{"op": "set_fields", "card": "c2", "fields": {"text": "Ahoy"}}]))
    panel.send("Say ahoy")
    expect(elsewhere.log).to_contain_text("Made for another graph")
    expect(elsewhere.button("See changes")).to_have_count(0)

    panel.button("See changes").click()
    panel.button("Apply").click()

    expect(panel.log).to_contain_text("Applied by owner")
    assert commands.graph_of(command)["graph"]["cards"][1]["fields"] == {"text": "Ahoy"}


def suggests(page):
    return proposes([{"op": "suggest_page", "page": page}], message="That is done on another page.")


def test_a_button_leads_to_the_page_that_a_wish_belongs_on_and_shows_it_there(open_panel, model, server):
    panel, wish = open_panel(), "Double XP for <b>Veterans</b>"
    page, carried = panel.page, panel.page.get_by_role("region", name="Your request to the assistant")
    model.will(suggests("levels"))
    panel.send(wish)
    expect(panel.button("Open Levels")).to_be_visible()
    check_page(page, "suggested-page")

    panel.button("Open Levels").click()

    expect(carried).to_contain_text(wish)
    expect(page.get_by_label("Cooldown in seconds")).to_be_visible()
    assert page.url.endswith(f"/servers/{server.pk}/levels/")
    check_page(page, "carried-request")
    page.goto(f"/servers/{server.pk}/rewards/")
    expect(Panel(page).box).to_have_value("")
    page.goto(f"/servers/{server.pk}/levels/")
    carried.get_by_role("button", name="Dismiss").click()
    page.reload()
    expect(page.get_by_label("Cooldown in seconds")).to_be_visible()
    expect(carried).to_have_count(0)


def test_a_request_follows_the_person_into_the_next_editors_box(open_panel, model, api, server):
    panel, wish = open_panel(), "A /hello that greets"
    page, carried = panel.page, panel.page.get_by_role("region", name="Your request to the assistant")
    model.will(suggests("new_command"), suggests("rewards"))
    panel.send(wish)
    panel.button("Make a new command").click()
    expect(carried).to_contain_text(wish)
    check_page(page, "carried-to-a-new-command")

    command = Commands(api, server).add_graph("hello", ("reply", {"text": "Hi"}))
    page.goto(f"/servers/{server.pk}/commands/{command['id']}/graph/")
    expect(panel.box).to_have_value(wish)
    expect(carried).to_have_count(0)

    expect(panel.box).to_be_enabled()
    panel.send("Veteran at level 25")
    panel.button("Open Level rewards").click()
    page.wait_for_url("**/rewards/")
    expect(panel.box).to_have_value("Veteran at level 25")
    assert len(model.requests) == 2


def test_the_review_shows_lists_and_formulas_whole(open_panel, model, api, server):
    formula = "if({member.last_daily} = {today} - 1d, min({member.streak} + 1, 30), 1) * max({level}, 5) + {xp} % 7"
    prize = ("set_value", {"value": "prize", "to": "@Veteran"})
    save(api, server, graph(("level_up", {}), prize, ("give_role", {"role": "{prize}", "allowed_roles": ["Veteran"]})))
    panel = open_panel()
    cards = [
        ("set_value", {"value": "member.streak", "to": formula}),
        ("set_value", {"value": "member.last_daily", "to": "{today}"}),
        ("remove_role", {"role": "{prize}", "allowed_roles": ["Newcomer", "Wordle Wizard"]}),
    ]
    added = [{"op": "add_card", "type": name, "fields": fields, "after": "c3"} for name, fields in cards]
    model.will(
        proposes([{"op": "set_fields", "card": "c3", "fields": {"allowed_roles": ["Regular", "Veteran"]}}, *added])
    )
    panel.send("Keep a streak")
    panel.button("See changes").click()

    changed = panel.page.get_by_role("region", name="Changed")
    expect(changed.get_by_role("cell")).to_have_text(["@Veteran", "@Regular, @Veteran"])
    shown = panel.page.get_by_role("region", name="Added").get_by_text(formula)
    shown.scroll_into_view_if_needed()
    assert shown.evaluate("each => each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight + 1")
    screenshot(panel.page, "review-of-formulas")


def test_an_mcp_server_is_added_and_its_tool_waits_for_the_asker(
    wiki, open_panel, page_of, model, owner, team, teammate
):
    builder = page_of(owner, f"/teams/{team.slug}/agents/")
    builder.get_by_role("link", name="Add an MCP server").click()
    for label, text in {"Name": "wiki", "Address": URL, "Token": "wrong-token"}.items():
        builder.get_by_label(label, exact=True).fill(text)
    builder.get_by_role("button", name="Connect").click()
    expect(builder.get_by_role("alert")).to_contain_text("did not accept the token")
    check_page(builder, "mcp-new")
    builder.get_by_label("Token", exact=True).fill(TOKEN)
    builder.get_by_role("button", name="Connect").click()
    expect(builder.get_by_role("list", name="Tools")).to_contain_text("Searches the wiki.")
    check_page(builder, "mcp-server")
    other_tab = page_of(owner, builder.url)
    for tab, tool in ((other_tab, 1), (builder, 2)):
        tab.get_by_role("group", name="Tools that run without asking").get_by_role("checkbox").nth(tool).check()
        tab.get_by_role("button", name="Save").click()
        expect(tab.get_by_text("Saved “wiki”.")).to_be_visible()
    builder.get_by_role("link", name="wiki", exact=True).click()
    expect(builder.get_by_text("Runs without asking", exact=True)).to_have_count(2)
    check_page(other_tab, "agents-with-mcp")

    panel, onlooker = open_panel(), open_panel(teammate)
    model.will(calls("search-pages", query="bees"), proposes(message="Bees are on page 4."))
    panel.send("/search-pages anything about bees")
    expect(onlooker.log).to_contain_text("Waiting for the person who asked")
    panel.page.reload()
    panel = Panel(panel.page)
    expect(panel.page.get_by_role("region", name="Allow search-pages?")).to_contain_text(
        'tools.example{"query": "bees"}'
    )
    check_page(panel.page, "mcp-approval")
    panel.button("Allow once").dblclick()
    expect(onlooker.log).to_contain_text("Bees are on page 4.")
    assert wiki.calls == ["bees"]
