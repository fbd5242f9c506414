"""The manual's path, from a first start with no token. The `sandbox` fixture stands for Discord."""

import io
import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from graphs.document.curves import MEE6
from tests.processes.test_main_job import sign_up
from tests.support.browser import screenshot
from tests.support.discord import Discord
from tests.support.people import person_id, role_id
from tests.support.waiting import until
from tomori.sandbox.sample import add_sample_server


@pytest.fixture
def guild():
    """The bot is in no server until it is invited."""


def mee6_pages(guild):
    xp = {"Fox": MEE6.xp_for(20), "Wren": MEE6.xp_for(5) - 1, "Moth": 10}
    rewards = [{"rank": 5, "role": {"id": role_id(guild, "Newcomer")}}]
    rewards.append({"rank": 10, "role": {"id": role_id(guild, "Regular")}})
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for number, (name, amount) in enumerate(xp.items()):
            players = [{"id": person_id(guild, name), "xp": amount, "level": MEE6.level_at(amount)}]
            page = {"page": number, "guild": {"id": guild["id"]}, "players": players, "role_rewards": rewards}
            archive.writestr(f"{number}.json", json.dumps(page))
    return {"name": "mee6.zip", "mimeType": "application/zip", "buffer": content.getvalue()}


def test_from_a_pasted_token_to_a_live_server(installation, sandbox, world, wiretap, new_page):
    installation.env |= {"DISCORD_API_URL": sandbox.api_url, "PLURALKIT_API_URL": sandbox.pluralkit_url}
    tomori = installation.serve()
    page = new_page(tomori.url)
    sign_up(page, until(lambda: re.search(r"http\S+/link/\S+", tomori.output()))[0], "owner", "Create account")

    page.get_by_role("link", name="Add a Discord server").click()
    world.enabled_intents.remove("message_content")
    page.get_by_label("Bot token").fill(world.token)
    page.get_by_role("button", name="Check and save").click()
    expect(page.get_by_text("turn on Message Content Intent. Save there")).to_be_visible()
    screenshot(page, "moving-1-refused")
    world.enabled_intents.add("message_content")
    page.get_by_role("button", name="Check and save").click()
    expect(page.get_by_role("link", name="Invite the bot")).to_be_visible()
    screenshot(page, "moving-2-token")

    until(lambda: world.state["commands"])
    with world.lock:
        guild = add_sample_server(world, "Lantern Hall", server_id=10**18)
    discord = Discord(sandbox, guild, wiretap)
    page.goto(re.search(r"<(http\S+)>", discord.command("Otter", "dashboard")["content"])[1])
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Claim").click()
    expect(page.get_by_text("Nothing needs a fix")).to_be_visible()
    screenshot(page, "moving-3-home")

    def next_step():
        page.get_by_role("link", name="Home", exact=True).click()
        page.get_by_role("link", name="Next step").click()

    next_step()
    screenshot(page, "moving-4-start")
    page.get_by_role("button", name="Start shadow mode").click()
    expect(page.get_by_text("nothing to compare")).to_be_visible()
    next_step()
    page.get_by_label("XP files").set_input_files(mee6_pages(guild))
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Members imported: 3.")).to_be_visible()
    screenshot(page, "moving-5-imported")

    discord.say("Wren")
    page.get_by_role("link", name="Next: read the report").click()
    expect(page.get_by_role("heading", name="Where real roles differ")).to_be_visible()
    until(lambda: page.reload() and page.get_by_role("link", name="Give @Newcomer to Wren").count())
    expect(page.get_by_text("differ from those of their level: 3 of 5")).to_be_visible()
    assert not discord.has_role("Wren", "Newcomer")
    screenshot(page, "moving-6-report")
    page.set_viewport_size({"width": 390, "height": 800})
    screenshot(page, "moving-6-report-phone")
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
    other = page.context.new_page()
    other.goto(page.url)

    page.get_by_role("button", name="Go live", exact=True).click()
    expect(page.get_by_text("The last sync is done. Roles changed: 3.")).to_be_visible()
    assert all(discord.has_role(*each) for each in [("Wren", "Newcomer"), ("Fox", "Regular"), ("Moth", "Regular")])
    assert wiretap.sent("POST", "/channels/") == []
    other.get_by_role("button", name="Go live", exact=True).click()
    expect(other.get_by_role("alert")).to_have_text("This server is live already.")
    other.get_by_role("link", name="Home", exact=True).click()
    expect(other.get_by_role("link", name="Next step")).to_have_count(0)
    screenshot(other, "moving-7-home")
    assert "Traceback" not in tomori.output()
