"""The sandbox's chat page, and a team's pages for chat, in Chromium."""

import json
import re
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from memory.models import Memory, Profile
from proxy.models import System
from tests.support.endpoint import calls, refuses, says
from tests.support.looks import check_page
from tests.support.sandbox_page import become, newest, run, send
from tomori.accounts.models import HostAccount, Privacy
from tomori.servers.models import Channel


@pytest.fixture
def page(site, page_of, owner, sandbox_server):
    return page_of(owner, f"/servers/{sandbox_server.pk}/sandbox/")


def test_a_plural_member_opts_in_is_remembered_corrects_it_and_erases_it(page, model):
    become(page, "Wren")
    expect(page.get_by_role("list", name="Your system: Tidepool")).to_contain_text("k: Kestrel")
    run(page, "personal message-proxy", service="pluralkit")
    expect(newest(page)).to_contain_text("waits about 2 seconds")

    model.will(calls("remember", text="Collects fossils"), says("How lovely."))
    send(page, "k: @Tomori I collect fossils")
    expect(newest(page)).to_contain_text("Remembered for Kestrel: Collects fossils")
    expect(newest(page)).to_contain_text("↱ Kestrel | TP")
    expect(page.get_by_role("log")).not_to_contain_text("k: @Tomori")

    model.will(calls("correct_memory", id=f"m{Memory.objects.get().pk}", text="Collects shells"), says("Noted."))
    newest(page).get_by_role("button", name="Reply").click()
    send(page, "k: actually, shells")
    expect(newest(page)).to_contain_text("Corrected for Kestrel: Collects shells")
    assert "Collects fossils" in model.prompt(2)

    page.get_by_role("textbox", name="Message ").fill("/personal memories")
    page.get_by_role("button", name="/personal memories").click()
    page.get_by_label("identity").fill("kes")
    page.get_by_role("button", name="Kestrel", exact=True).click()
    check_page(page, "sandbox-pluralkit")
    page.get_by_role("button", name="Run").click()
    expect(newest(page)).to_contain_text(re.compile(r"\(in .+\) Collects shells"))

    run(page, "personal export")
    with page.expect_download() as download:
        page.get_by_role("link", name="my-data.json").click()
    assert json.loads(Path(download.value.path()).read_text())["memories"][0]["text"] == "Collects shells"
    run(page, "personal erase", confirm="true")
    expect(newest(page)).to_contain_text("Your data is erased")
    assert (Memory.objects.count(), Profile.objects.count(), System.objects.count()) == (0, 0, 0)


def test_private_replies_and_dms_are_seen_by_one_person_and_a_cross_deletes_a_repost(page):
    run(page, "help")
    expect(newest(page)).to_contain_text("Only you can see this")
    page.get_by_role("button", name="DMs with the bot").click()
    expect(page.get_by_role("article")).to_have_count(0)
    send(page, "just between us")
    expect(newest(page)).to_contain_text("Hello!")
    become(page, "Wren")
    expect(page.get_by_role("article")).to_have_count(0)
    page.get_by_role("button", name="#general").click()
    expect(page.get_by_role("textbox", name="Message #general")).to_be_visible()
    send(page, "m: oops")
    expect(page.get_by_role("button", name="Delete through PluralKit")).to_be_visible()
    expect(page.get_by_role("article")).to_have_count(1)
    page.get_by_role("button", name="Delete through PluralKit").click()
    expect(page.get_by_role("article")).to_have_count(0)


def test_an_admin_writes_a_persona_and_a_note_blocks_someone_and_reads_a_failure(page, model):
    page.get_by_role("link", name="Personas").click()
    page.get_by_role("link", name="New persona").click()
    page.get_by_label("Name").fill("Captain")
    page.get_by_label("Instructions").fill("Talk like a pirate.")
    page.get_by_label("Trigger words").fill("captain, ahoy")
    check_page(page, "persona")
    page.get_by_role("button", name="Save").click()
    check_page(page, "personas")

    page.go_back()
    page.go_back()
    page.go_back()
    page.get_by_role("link", name="Server notes").click()
    page.get_by_label("New note").fill("The quiz is on Fridays.")
    page.get_by_role("button", name="Add note").click()
    check_page(page, "server-notes")
    page.get_by_role("link", name="Chat", exact=True).click()
    page.get_by_label("Persona").select_option(label="Captain")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.get_by_label("Name or Discord id").fill("Moth")
    page.get_by_role("button", name="Block", exact=True).click()
    expect(page.get_by_role("button", name="Unblock")).to_be_visible()

    model.will(refuses("Your credit has run out", 402))
    page.get_by_role("link", name="Sandbox chat").click()
    send(page, "ahoy there")
    expect(newest(page)).to_contain_text("Sorry")
    assert "Talk like a pirate." in model.prompt()
    assert "The quiz is on Fridays." in model.prompt()
    page.get_by_role("link", name="Chat", exact=True).click()
    expect(page.get_by_role("main")).to_contain_text("HTTP 402")
    check_page(page, "chat-settings")


def test_an_admin_sees_where_each_note_is_used_and_widens_one(page):
    page.get_by_role("link", name="Server notes").click()
    staff = Channel.objects.get(name="staff", server=page.url.split("/")[-3])
    HostAccount.objects.create(pk=2, privacy=Privacy.PARTIAL)
    staff.server.notes.create(text="The raid is on Monday.", account_id=1, channel_id=staff.pk)
    staff.server.notes.create(text="Bring a torch.", account_id=1, place_is_unknown=True)
    staff.server.notes.create(text="Insulin is in the fridge.", account_id=2)
    page.reload()
    expect(page.get_by_role("main")).not_to_contain_text("Insulin")
    check_page(page, "server-notes-reach")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("listitem").filter(has_text="only in #staff").get_by_role("button", name="whole server").click()
    expect(page.get_by_role("listitem").filter(has_text="raid")).to_contain_text("Used in the whole server")


def test_timestamps_and_addresses_are_drawn_as_discord_draws_them(page):
    soon = int(time.time()) + 2 * 3600
    send(page, f"Starts <t:{soon}:R>, in <t:1700000000:D>, written `<t:1:R>`")
    expect(page.get_by_text("Starts in 2 hours, in November")).to_contain_text("2023, written <t:1:R>")
    send(page, "See https://example.org/_a_/b.")
    expect(page.get_by_role("link", name="https://example.org/_a_/b", exact=True)).to_be_visible()
    check_page(page, "sandbox-markup")


def test_members_type_a_date_and_a_duration_into_options_made_in_the_form(page, sandbox_server):
    page.goto(f"/servers/{sandbox_server.pk}/commands/new/")
    page.get_by_label("Name", exact=True).fill("plan")
    page.get_by_label("Description", exact=True).fill("Plans")
    for number, (name, kind) in enumerate([("on", "Date"), ("lasting", "Duration")], 1):
        page.get_by_role("button", name="Add an option", exact=True).click()
        row = page.get_by_role("group", name=f"Option {number}")
        row.get_by_label("Name", exact=True).fill(name)
        row.get_by_label("Description", exact=True).fill(kind)
        row.get_by_label("Type", exact=True).select_option(label=kind)
    page.get_by_label("Reply", exact=True).fill("{on.day_and_month}, for {lasting}")
    check_page(page, "command-date-option")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Discord is up to date")
    page.goto(f"/servers/{sandbox_server.pk}/sandbox/")
    run(page, "plan", on="14 March", lasting="a while")
    expect(newest(page)).to_contain_text("needs a length of time")
    run(page, "plan", on="14 March", lasting="1h30")
    expect(newest(page)).to_contain_text("March 14, for 90 minutes")
