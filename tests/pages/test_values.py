"""The Values page, in Chromium."""

import json
import re
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from graphs.document.values import MessageRef
from graphs.models import StoredValue
from graphs.runtime.stored_values import write_value
from proxy.models import System, SystemMember
from tests.pages.test_editor import button
from tests.support.graphs import graph, save
from tests.support.looks import check_page
from tests.support.people import person_id
from tomori.discord import provisional_ids
from tomori.servers.models import ServerMember


@pytest.fixture
def page(api, server, page_of, editor):
    counting = ("set_value", {"value": "member.coins", "to": "{member.coins} + 1"})
    save(api, server, graph(("member_joined", {}), counting, ("schedule", {"cron": "0 9 * * 1"}), links=["c1 next c2"]))
    page = page_of(editor, f"/servers/{server.pk}/values/")
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def test_a_members_value_is_found_corrected_after_a_clash_cleared_and_exported(page, server, guild):
    coins, fox = server.value_definitions.get(), int(person_id(guild, "Fox"))
    ServerMember.objects.bulk_create(ServerMember(server=server, account_id=n, name=f"m{n}") for n in range(1, 27))
    for number in range(1, 27):
        write_value(coins, number, 1000 - number, None)
    write_value(coins, fox, 120, None)
    rows, box = page.locator("tbody tr"), page.get_by_label("Value", exact=True)
    page.get_by_role("button", name="members").click()
    expect(rows).to_have_count(25)
    button(page, "Next").click()
    expect(rows).to_have_text(["26m26974", "27Fox120"])
    check_page(page, "values")

    page.get_by_role("searchbox").fill("fox")
    button(page, "Change the value of Fox").click()
    box.fill("many")
    button(page.get_by_role("dialog"), "Save").click()
    expect(box).to_have_accessible_description(re.compile("Enter a number"))
    box.fill("5000")
    write_value(coins, fox, 121, None)
    page.reload()
    page.get_by_role("searchbox").fill("fox")
    button(page, "Change the value of Fox").click()
    expect(box).to_have_value("5000")
    box.press("Enter")
    expect(page.locator(".clash")).to_contain_text(re.compile("121.*5000"))
    check_page(page, "values-clash")
    button(page, "Keep mine").click()
    box.press("Enter")
    expect(rows).to_have_text(["1Fox5000"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").last.click()
    assert ",Fox,5000," in Path(download.value.path()).read_text()

    button(page, "Change the value of Fox").click()
    button(page, "Clear").click()
    expect(rows).to_have_text(["FoxNot set"])
    button(page, "Clear or delete member.coins").click()
    expect(button(page, "Delete")).to_be_disabled()
    button(page, "Clear for every member").click()
    expect(page.get_by_role("button", name="0 members")).to_be_visible()


def test_a_list_is_created_filled_and_deleted_and_schedules_follow_the_time_zone(page, guild):
    window = page.get_by_role("dialog")
    button(page, "New value").click()
    page.get_by_label("Name").fill("judges")
    page.get_by_label("Type").select_option("member_list")
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("such as member.points")
    page.get_by_label("Name").fill("server.judges")
    button(page, "Add").click()
    for number, name in enumerate(["Fox", "Wren"], 1):
        button(page, "Change server.judges").click()
        button(page, "Add a row").click()
        page.keyboard.type(name.lower())
        page.get_by_role("option", name=name).click()
        expect(page.get_by_label("Value 1", exact=True)).to_have_value("Fox")
        if number == 2:
            check_page(page, "values-list")
        button(window, "Save").click()
        expect(page.locator(".entry-text")).to_contain_text(name)
    assert StoredValue.objects.get().value == [person_id(guild, "Fox"), person_id(guild, "Wren")]

    zone = page.get_by_label("Time zone")
    zone.fill("Mars")
    zone.press("Enter")
    expect(zone).to_have_accessible_description(re.compile("such as Europe/Paris"))
    for name in ("America/Lima", "Asia/Tokyo"):
        zone.fill(name.lower())
        zone.press("Enter")
        expect(page.locator(".schedules")).to_contain_text(re.compile(rf"every Monday.*Mon.*09:00 \({name}\)"))
    check_page(page, "values-time")

    button(page, "Clear or delete server.judges").click()
    button(page, "Delete").click()
    expect(page.get_by_text("server.judges")).to_have_count(0)


def test_a_date_a_duration_and_text_with_lines_are_corrected_twice(api, server, page):
    cases = {"date": ["2030-12-25T18:00", "2031-01-02T03:04"], "duration": ["3", "4"], "text": ["a\n<b>", "a\n<b>\nc"]}
    for kind, texts in cases.items():
        api.post(f"servers/{server.pk}/values/", {"name": f"server.{kind}", "type": kind})
        page.reload()
        for text in texts:
            button(page, f"Change server.{kind}").click()
            page.get_by_label("Value", exact=True).fill(text)
            button(page.get_by_role("dialog"), "Save").click()
            expect(page.get_by_role("dialog")).to_have_count(0)
            expect(page.locator("li", has_text=f"server.{kind}").locator(".entry-text")).not_to_have_text("Not set")
    stored = list(StoredValue.objects.order_by("pk").values_list("value", flat=True))
    assert stored == ["2031-01-02T03:04:00+00:00", 4 * 86400, "a\n<b>\nc"]


def test_the_values_of_messages_and_speakers_are_shown_by_what_people_know_and_corrected(page, api, server):
    base, own_id, discord_id = f"servers/{server.pk}/values/", provisional_ids.new_id(), 1300000000000000001
    for name, value_type in (("message.follows", "message"), ("speaker.mood", "text")):
        assert api.post(base, {"name": name, "type": value_type}).status_code == 201
    follows, mood = (server.value_definitions.get(name=name) for name in ("message.follows", "speaker.mood"))
    provisional_ids.expect(own_id, server.pk, 1200000000000000001, None, thread=False)
    provisional_ids.record(own_id, discord_id)
    link = f"https://discord.com/channels/{server.pk}/1200000000000000001/{discord_id}"
    mirri = SystemMember.objects.create(id=uuid4(), system=System.objects.create(id=uuid4()), name="Mirri")
    write_value(follows, own_id, MessageRef(own_id, 1200000000000000001), None)
    write_value(mood, -7, "calm", None, str(mirri.pk))
    page.reload()
    page.get_by_role("button", name="1 message").click()
    page.get_by_role("searchbox").fill(link)
    expect(page.get_by_role("link", name=str(discord_id))).to_have_attribute("href", link)
    expect(page.locator("tbody .entry-text")).to_have_text(link)
    check_page(page, "values-of-messages")
    assert api.put(f"{base}{follows.pk}/entries/{own_id}/", {"value": link}).json()["value"] == link
    assert follows.stored.get().loaded.id == own_id

    page.get_by_role("button", name="1 speaker").click()
    for typed in ("glad", "sleepy"):
        button(page, "Change the value of Mirri").click()
        page.get_by_label("Value", exact=True).fill(typed)
        button(page.get_by_role("dialog"), "Save").click()
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert list(mood.stored.values_list("value", "speaker")) == [("sleepy", mirri.pk)]
    assert api.put(f"{base}{mood.pk}/entries/-8/", {"value": "new"}).status_code == 400
    exported = json.loads(b"".join(api.get(f"{base}export/").streaming_content))
    assert [(each["member"], each["member_name"]) for each in exported] == [(str(discord_id), None), ("-7", "Mirri")]
