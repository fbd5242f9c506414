"""The sandbox's chat page, and a team's pages for chat, in Chromium."""

import json
import re
import time
import uuid
from pathlib import Path

import pytest
from playwright.sync_api import expect

from memory.documents import jobs
from memory.documents.models import Passage
from memory.models import Memory, Persona, Profile
from proxy.models import System
from tests.support.endpoint import calls, refuses, says
from tests.support.looks import check_page
from tests.support.sandbox_page import become, newest, run, send
from tests.support.waiting import until
from tomori.accounts.linking import remember_account
from tomori.accounts.models import HostAccount, Privacy
from tomori.sandbox.systems import system_of
from tomori.servers.models import Channel
from tomori.teams.links import Purpose, make_link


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
    page.get_by_label("Name", exact=True).fill("Captain")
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
    page.get_by_label("Persona", exact=True).select_option(label="Captain")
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


def test_a_command_typed_with_its_options_is_run_and_never_posted_or_stored(page, model):
    box = page.get_by_role("textbox", name="Message ")
    send(page, "/personal api-ky key:typed-secret")
    expect(page.get_by_role("alert")).to_contain_text("not a command")
    assert "typed-secret" not in page.evaluate("JSON.stringify(sessionStorage)")
    send(page, "/personal api-key key:typed-secret")
    expect(newest(page)).to_contain_text("Only you can see this")
    assert HostAccount.objects.get().key == "typed-secret"
    send(page, f"/personal memories add:{'x' * 501}")
    expect(page.get_by_role("alert")).to_contain_text("at most 500 characters. This has 501.")
    expect(box).to_have_value(re.compile("x{501}"))
    send(page, "/personal memories add:Likes green tea reach:Anywhere")
    expect(newest(page)).to_contain_text("(anywhere) Likes green tea")

    send(page, "@Tomori write to name@fox.com")
    expect(newest(page)).to_contain_text("Hello!")
    assert ("name@fox.com" in model.prompt(), "typed-secret" in model.prompt()) == (True, False)
    send(page, "/personal sources")
    expect(newest(page)).to_contain_text("Likes green tea")
    check_page(page, "sandbox-sources")


def test_on_a_slow_connection_a_message_goes_once_to_the_chosen_place_as_the_chosen_person(page):
    become(page, "Heron")
    run(page, "personal config")
    page.get_by_label("nickname").fill("Heron's own")
    become(page, "Moth")
    expect(page.get_by_label("nickname")).to_have_count(0)
    page.reload()
    expect(page.get_by_label("You are").locator("option:checked")).to_have_text("Moth")

    held = []
    page.route("**/sandbox/**", lambda route: held.append(route))
    page.get_by_role("button", name="DMs with the bot").click()
    with page.expect_request("**/sandbox/messages/"):
        send(page, "just between us")
    page.keyboard.press("Enter")
    page.evaluate("fetch('/api/v1/servers/')")
    assert [route.request.post_data_json["channel"] for route in held if route.request.method == "POST"] == ["dm"]
    # A request that is never settled leaves a task, whose end is logged as an error in a later test.
    while held:
        held.pop().abort()
    page.close()


def test_an_options_suggestions_can_be_tapped_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 700})
    run(page, "personal memories")
    page.get_by_label("identity").click()
    expect(page.get_by_role("button", name="(your account)")).to_be_in_viewport(ratio=0.9)


def test_an_admin_adds_a_document_overrules_a_name_and_gives_a_channel_its_persona(page, model, sandbox_server):
    send(page, "Raids start at nine on Sundays")
    expect(newest(page)).to_contain_text("Raids start")
    page.get_by_role("link", name="Documents").click()
    page.get_by_role("link", name="New document").click()
    page.get_by_label("Title").fill("Schedule")
    page.get_by_label("Source").select_option(label="A channel's messages")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Choose the channel to read.")).to_be_visible()
    check_page(page, "document")
    page.get_by_label("Channel", exact=True).select_option(label="#general")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("list", name="Documents")).to_contain_text("Schedule")
    page.get_by_role("link", name="Schedule").first.click()
    (other := page.context.new_page()).goto(page.url)
    other.get_by_label("Title").fill("Raid times")
    other.get_by_role("button", name="Save").click()
    expect(other.get_by_role("list", name="Documents")).to_contain_text("Raid times")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("list", name="Documents")).to_contain_text("Raid times")
    jobs.read_due_channels()
    until(Passage.objects.exists)
    page.reload()
    expect(page.get_by_role("list", name="Documents")).to_contain_text("1 passage")
    check_page(page, "documents")

    page.get_by_role("link", name="Server notes").click()
    page.get_by_label("New note").fill("Fox hunting is banned.")
    page.get_by_role("button", name="Add note").click()
    check_page(page, "server-notes-overrule")
    page.get_by_role("button", name="It is not about a person").click()
    expect(page.get_by_text("Written by the team")).to_be_visible()
    Persona.objects.create(team=sandbox_server.team, name="Quill")
    page.get_by_role("link", name="Chat", exact=True).click()
    page.get_by_label("Channel or category").select_option(label="#levels")
    page.locator("[name=speaker]").select_option(label="Quill")
    page.get_by_role("button", name="Set", exact=True).click()
    expect(page.get_by_role("button", name="Remove #levels")).to_be_visible()
    check_page(page, "chat-channel-persona")
    page.get_by_role("link", name="Personas").first.click()
    expect(page.get_by_role("listitem").filter(has_text="Quill")).to_contain_text(": 1 channel")
    check_page(page, "personas-by-channel")
    page.get_by_role("link", name=": 1 channel").click()

    model.will(says("At nine. [1]"))
    page.get_by_role("link", name="Sandbox chat").click()
    send(page, "@Tomori when do raids start?")
    expect(newest(page).get_by_role("link")).to_have_attribute("href", re.compile("discord.com/channels/"))
    check_page(page, "sandbox-citation")


def test_a_host_manages_memories_in_two_tabs(site, new_page, server, sandbox):
    account = remember_account(server.members.get(name="Wren").account_id, "wren")
    system = System.objects.create(pk=system_of(sandbox.world, str(account.pk))["uuid"])
    system.accounts.add(account)
    system.members.create(pk=uuid.uuid4(), name="Mirri")
    page = new_page(site)
    page.goto("/" + make_link(Purpose.DISCORD, account=account).split("/", 3)[3])
    page.get_by_role("main").get_by_role("button").first.click()
    page.get_by_role("link", name="Your memories").click()
    page.get_by_role("link", name="Mirri").click()
    for fact in ("Plays the cello", "Keeps bees"):
        form = page.get_by_role("form", name="Add a memory")
        form.get_by_label("Memory").fill(fact)
        form.get_by_label("Where the bot may use it").select_option(label="#general")
        form.get_by_role("button", name="Remember").click()
        expect(page.get_by_role("list", name="Memories")).to_contain_text(fact)
    form.get_by_label("Memory").fill("Half a thought")
    page.reload()
    expect(form.get_by_label("Memory")).to_have_value("Half a thought")
    expect(page.get_by_role("list", name="Memories").get_by_role("listitem")).to_have_count(2)
    check_page(page, "my-memories")

    page.get_by_role("link", name="Edit Keeps bees").click()
    expect(page.get_by_role("heading", name="A memory of Mirri")).to_be_visible()
    (other := page.context.new_page()).goto(page.url)
    other.get_by_label("Where the bot may use it").select_option(label="Only in your DMs")
    other.get_by_role("button", name="Save").click()
    expect(other.get_by_text("Saved.")).to_be_visible()
    page.get_by_label("Memory", exact=True).fill("Keeps wasps")
    check_page(page, "my-memory")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("listitem").filter(has_text="Keeps wasps")).to_contain_text("Only in your DMs")
