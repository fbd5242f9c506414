import pytest
from playwright.sync_api import expect

from tests.support.assistant import Chat
from tests.support.browser import pick
from tests.support.commands import Commands, option
from tests.support.endpoint import proposes
from tests.support.looks import check_page
from tests.support.waiting import until


@pytest.fixture
def commands(site, api, server):
    return Commands(api, server)


def test_an_admin_makes_a_command_fixes_its_faults_and_members_use_it(commands, page_of, owner, discord):
    page = page_of(owner, f"/{commands.path}")
    expect(page.get_by_text("No commands yet")).to_be_visible()
    page.get_by_role("link", name="New command").click()
    name = page.get_by_label("Name").first
    name.fill("Order Tea")
    page.get_by_label("Description").fill("Order a drink")
    for number, word in enumerate(["note", "drink"], 1):
        page.get_by_role("button", name="Add an option").click()
        row = page.get_by_role("group", name=f"Option {number}")
        row.get_by_label("Name").fill(word)
        row.get_by_label("Description").fill(f"Your {word}")
    row.get_by_label("Choices").fill("tea\n\ncoffee\n")
    row.get_by_label("Required").check()
    page.get_by_label("Reply", exact=True).press_sequentially("One {dr")
    page.keyboard.press("Tab")
    pick(page.get_by_label("Allowed roles"), "@Regular")
    page.get_by_label("Cooldown in seconds").fill("60")
    page.get_by_role("button", name="Save", exact=True).click()

    expect(name).to_be_focused()
    expect(name).to_have_accessible_description("Discord allows no capital letters here.")
    expect(row.get_by_text("required options before optional")).to_be_visible()
    check_page(page, "command-form")
    row.get_by_role("button", name="Move up").click()
    name.fill("/order")
    name.press("Enter")

    expect(page.get_by_role("status")).to_contain_text("Discord is up to date")
    assert discord.command("Moth", "order", drink="coffee")["content"] == "One coffee"
    assert "cooling down" in discord.command("Moth", "order", drink="tea")["content"]
    assert "needs one of these roles" in discord.command("Wren", "order", drink="tea")["content"]


def test_a_reply_becomes_a_graph_that_the_assistant_edits(commands, page_of, owner, discord, model):
    command = commands.add(reply="Hi, {who}!", options=[option("who")])
    page = page_of(owner, f"/{commands.path}{command['id']}/")
    page.get_by_role("button", name="Save as a graph").click()
    expect(page.get_by_text("Hi, {who}!")).to_be_visible()

    role = {"op": "add_card", "ref": "r", "type": "give_role", "fields": {"role": "Regular"}}
    model.will(proposes([role, {"op": "connect", "from": "c2", "port": "next", "to": "r"}]))
    page.get_by_role("button", name="Assistant").click()
    page.get_by_label("Message to the assistant").fill("Also give Regular")
    page.get_by_role("button", name="Send").click()
    page.get_by_role("button", name="See changes").click()
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Version 2 is live")).to_be_visible()
    assert "The who" in model.prompt()

    assert discord.command("Fox", "hello", who="all")["content"] == "Hi, all!"
    discord.settle()
    assert discord.has_role("Fox", "Regular")
    page.get_by_role("link", name="Command settings").click()
    expect(page.get_by_role("link", name="Open the graph")).to_be_visible()


def test_deleting_a_command_while_the_assistant_works_on_it_frees_the_team(
    commands, page_of, teammate, api, server, model
):
    command = commands.add(mode="graph")
    model.will_hold(proposes())
    Chat(api, server).send(screen=commands.graph_of(command)["graph"], command="hello")
    page = page_of(teammate, f"/servers/{server.pk}/rewards/")
    page.get_by_role("button", name="Assistant").click()
    expect(page.get_by_label("Message to the assistant")).to_be_disabled()
    commands.delete(command)
    expect(page.get_by_label("Message to the assistant")).to_be_enabled()


def test_the_list_duplicates_switches_deletes_and_shows_a_refusal(commands, page_of, owner, discord):
    commands.add("daily", mode="graph", cooldown_seconds=86400, private=True, description="<b>Your</b> daily XP")
    commands.add("rules")
    discord.settle()
    page = page_of(owner, f"/{commands.path}")
    expect(page.get_by_text("<b>Your</b> daily XP")).to_be_visible()
    page.get_by_role("button", name="Duplicate /rules").click()
    discord.wiretap.refuse("PUT", "/guilds/", 403, {"code": 50001, "message": "Missing Access"}, times=1)
    page.get_by_label("On /rules-2").click()
    expect(page.get_by_role("status")).to_contain_text("Invite it again")
    check_page(page, "command-list")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("status")).to_contain_text("Discord is up to date")
    assert discord.command("Fox", "rules-2")["content"] == "Hi!"

    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Delete /daily").click()
    expect(page.get_by_role("listitem")).to_have_count(2)


def test_a_teammate_without_the_right_only_looks(commands, page_of, teammate):
    commands.add()
    page = page_of(teammate, f"/{commands.path}")
    expect(page.get_by_label("On /hello")).to_be_disabled()
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)
    page.get_by_role("link", name="/hello").click()
    expect(page.get_by_label("Reply", exact=True)).to_be_disabled()
    expect(page.get_by_role("button", name="Save", exact=True)).to_have_count(0)


def test_an_anonymous_command_and_a_deleted_role_show_in_the_pages(commands, page_of, owner, discord, server):
    post = ("send_message", {"channel": "levels", "text": "{text}"})
    vent = commands.add_graph("vent", post, ("reply", {"text": "Sent"}), options=[option("text")])
    join = commands.add_graph("join", ("give_role", {"role": "Veteran"}), ("reply", {"text": "The role is yours"}))
    page = page_of(owner, f"/{commands.path}{vent['id']}/")
    page.get_by_label("Anonymous").check()
    expect(page.get_by_label("Only the member who uses it")).to_be_checked()
    check_page(page, "command-anonymous")
    server.roles.filter(name="Veteran").update(deleted=True)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("@Veteran was deleted in Discord")).to_be_visible()
    check_page(page, "command-list-warning")

    page.goto(f"/{commands.path}{join['id']}/graph/")
    page.get_by_role("button", name="Test", exact=True).click()
    expect(page.locator(".tester .notice.error")).to_contain_text("not done: gets the reply")
    check_page(page, "command-test-fails")

    discord.settle()
    discord.command("Wren", "vent", text="I dread Mondays")
    discord.command("Fox", "join")
    discord.settle()
    page.goto(f"/servers/{server.pk}/runs/")
    expect(page.get_by_text("keeps no record")).to_be_visible()
    check_page(page, "run-log-anonymous")


def test_an_exported_command_brings_its_options_into_another(commands, page_of, owner, api):
    options = [option("size", "number", required=True, min_value=0.05, max_value=10.5)]
    source = commands.add_graph("order", ("reply", {"text": "Size {size}"}), options=options)
    exported = api.get(f"graphs/{source['graph']}/export/?names=true").content
    target = commands.add("other", mode="graph", options=[option("note")])
    page = page_of(owner, f"/{commands.path}{target['id']}/graph/")
    page.get_by_role("button", name="Templates, import and export").click()
    page.get_by_label("Import a file").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": exported})
    expect(page.get_by_text("options that this command lacks: size.")).to_be_visible()
    check_page(page, "command-import-options")
    page.get_by_role("button", name="Add the options").click()
    expect(page.get_by_text("Options added: size.")).to_be_visible()
    page.get_by_role("button", name="Replace my cards").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Version 2 is live")).to_be_visible()
    assert commands.listed()[1]["options"] == [*source["options"], *target["options"]]
    page.goto(f"/{commands.path}{target['id']}/")
    page.get_by_label("Highest").fill("7.25")
    page.get_by_role("button", name="Save", exact=True).click()
    until(lambda: commands.listed()[1]["options"][0]["max_value"] == 7.25)


def test_deleting_a_command_says_what_becomes_of_its_waits(commands, page_of, owner, discord):
    commands.add_graph("lend", ("reply", {"text": "Hi"}), ("wait", {"duration": "1h"}), ("send_dm", {"text": "Bye"}))
    page, questions = page_of(owner, f"/{commands.path}"), []
    expect(page.get_by_text("Discord is up to date")).to_be_visible()
    discord.command("Wren", "lend")
    page.once("dialog", lambda question: (questions.append(question.message), question.accept()))
    page.get_by_role("button", name="Delete /lend").click()
    expect(page.get_by_text("No commands yet")).to_be_visible()
    assert "1 wait is running." in questions[0]
