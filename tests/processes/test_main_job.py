"""From a first start to a role in Discord, through the installed `tomori` script."""

import re
import signal

import pytest
from playwright.sync_api import expect

from tests.support.browser import screenshot
from tests.support.discord import Discord
from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN_OPERATIONS, graph
from tests.support.processes import call
from tests.support.waiting import until

MISSPELT = [each | {"fields": {"role": "Vetran"}} if each.get("ref") == "role" else each for each in VETERAN_OPERATIONS]


@pytest.mark.not_forked
def test_by_the_api_with_a_bot_token(installation, endpoint, sandbox, guild, wiretap):
    installation.env |= {"DISCORD_TOKEN": sandbox.world.token, "DISCORD_API_URL": sandbox.api_url}
    installation.env |= {"LLM_BASE_URL": endpoint.url, "LLM_MODEL": "scripted"}
    token = installation.bootstrap(server=guild["id"])
    tomori, discord = installation.serve(), Discord(sandbox, guild, wiretap)

    def api(method, path, body=None):
        status, answer = call(method, f"{tomori.url}/api/v1/{path}", body, token)
        assert 200 <= status < 300, answer
        return answer

    until(lambda: api("GET", f"servers/{guild['id']}/")["roles"])
    endpoint.will(proposes(VETERAN_OPERATIONS))
    conversation = f"conversations/{api('POST', 'teams/lantern/conversations/', {})['id']}/"
    api("POST", f"{conversation}messages/", {"text": "Veteran at 25", "server": guild["id"], "graph": graph()})
    until(lambda: api("GET", conversation)["busy"] is None)
    proposal = api("GET", conversation)["messages"][-1]["proposal"]
    api("POST", f"proposals/{proposal['id']}/apply/", {"graph": graph(), "version": 0})
    api("PATCH", f"servers/{guild['id']}/levels/", {"enabled": True, "xp_min": 50_000, "xp_max": 50_000})

    discord.say("Wren")
    discord.say("Fox")

    until(lambda: discord.has_role("Fox", "Veteran"))
    assert not discord.has_role("Wren", "Veteran")
    tomori.send_signal(signal.SIGTERM)
    assert tomori.wait(30) == 0
    assert "Traceback" not in tomori.output()


def sign_up(page, link, name, button):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill("lantern-oil-9")
    page.get_by_label("Password confirmation").fill("lantern-oil-9")
    if button == "Create account":
        for label in ("Backup passphrase", "Type it again"):
            page.get_by_label(label).fill("four unrelated words here")
    screenshot(page, f"sign-up-{name}")
    page.get_by_role("button", name=button).click()


def open_assistant(page):
    page.get_by_role("link", name="Servers").click()
    page.get_by_role("link", name="Open", exact=True).click()
    page.get_by_role("link", name="Level rewards", exact=True).click()
    page.get_by_role("button", name="Assistant", exact=True).click()
    return page.get_by_role("combobox", name="Message to the assistant").or_(
        page.get_by_role("textbox", name="Message to the assistant")
    )


def reach_level_25(page, person):
    page.get_by_label("You are").select_option(label=person)
    page.get_by_label("One message short of level").fill("25")
    page.get_by_role("button", name="Set XP").click()
    expect(page.get_by_text("Level 24")).to_be_visible()
    page.get_by_label("Message #general").fill("Hello!")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Level 25")).to_be_visible()


@pytest.mark.not_forked
def test_in_two_browsers_with_the_sandbox(installation, endpoint, new_page):
    tomori = installation.serve()
    owner, teammate = new_page(tomori.url), new_page(tomori.url)
    sign_up(owner, until(lambda: re.search(r"http\S+/link/\S+", tomori.output()))[0], "owner", "Create account")
    screenshot(owner, "servers")

    owner.get_by_role("link", name="Set a model").click()
    # "List models" does nothing until the page's script has loaded.
    owner.wait_for_load_state()
    form = owner.get_by_role("form", name="The platform's model")
    form.get_by_label("Endpoint").fill(endpoint.url)
    form.get_by_role("button", name="List models").click()
    expect(form.locator("option")).to_have_count(2)
    form.get_by_label("Model", exact=True).fill("scripted")
    form.get_by_role("button", name="Save").click()
    expect(owner.get_by_text("The assistant uses")).to_be_visible()
    screenshot(owner, "model")
    owner.get_by_role("link", name="Teammates").click()
    owner.get_by_role("button", name="Invite someone").click()
    screenshot(owner, "teammates")
    sign_up(teammate, owner.locator("#secret").input_value(), "teammate", "Join the team")

    box, their_box = open_assistant(owner), open_assistant(teammate)
    endpoint.will(proposes(MISSPELT))
    repair = endpoint.will_hold(proposes(VETERAN_OPERATIONS, "Boosters get Veteran at level 25."))
    box.fill("the Veteran role at level 25, boosters only")
    box.press("Enter")
    for page in (owner, teammate):
        expect(page.get_by_text("Did you mean @Veteran?")).to_be_visible()
    expect(teammate.get_by_text("Working for owner")).to_be_visible()
    expect(their_box).to_be_disabled()
    screenshot(teammate, "locked")
    repair.set()
    expect(their_box).to_be_enabled()

    for page in (owner, teammate):
        page.get_by_role("button", name="See changes").click()
    expect(teammate.get_by_role("dialog").get_by_text("Give role").first).to_be_visible()
    expect(teammate.get_by_role("button", name="Apply")).to_be_disabled()
    screenshot(owner, "review")
    owner.get_by_role("dialog").get_by_role("button", name="Turn levels on").click()
    expect(owner.get_by_role("button", name="Turn levels on")).to_have_count(0)
    owner.get_by_role("button", name="Apply").click()
    # The review window draws the same three cards, so the count alone would hold before anything was applied.
    expect(owner.get_by_role("dialog")).to_have_count(0)
    for page in (owner, teammate):
        expect(page.get_by_role("log")).to_contain_text("Applied by owner")
    teammate.get_by_role("button", name="Cancel").click()
    expect(teammate.get_by_role("dialog")).to_have_count(0)
    for page in (owner, teammate):
        expect(page.locator(".editor .react-flow__node")).to_have_count(3)
    expect(owner.get_by_text("Version 1 is live")).to_be_visible()
    screenshot(owner, "applied")

    owner.get_by_role("link", name="Sandbox chat").click()
    reach_level_25(owner, "Wren")
    reach_level_25(owner, "Fox")
    members = owner.get_by_role("list", name="Members").get_by_role("listitem")
    expect(members.filter(has_text="Fox")).to_contain_text("Veteran")
    expect(members.filter(has_text="Wren")).not_to_contain_text("Veteran")
    screenshot(owner, "sandbox")
    assert "Traceback" not in tomori.output()
