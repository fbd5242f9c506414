"""Journeys that cross several pages, in Chromium."""

from playwright.sync_api import expect

from tests.discord.test_connecting import dashboard_link
from tests.support.browser import screenshot, wait_for_forms
from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN_OPERATIONS
from tests.support.looks import check_page
from tests.support.waiting import until


def test_the_checklist_leads_from_an_unclaimed_server_to_a_connected_one(discord, page_of, api, owner, server):
    api.post(f"/servers/{server.pk}/release/")
    page = page_of(owner, "/teams/lantern/discord/")
    expect(page.locator("[data-step=claim]")).to_contain_text("/dashboard")

    page.goto(dashboard_link(discord, "Otter"))
    page.get_by_role("button", name="Continue").click()
    screenshot(page, "after-link")
    page.goto("/teams/lantern/discord/")
    check_page(page, "checklist-claim")
    page.get_by_role("button", name="Claim").click()
    wait_for_forms(page)

    page.goto("/teams/lantern/discord/")
    expect(page.locator("[data-step]").get_by_text("Done", exact=True)).to_have_count(5)


def test_staff_find_a_team_and_free_its_stuck_run(page_of, staff, chat, model):
    gate = model.will_hold(proposes(message="Too late"))
    chat.send("Veteran at 25")
    until(lambda: model.requests)

    admin = page_of(staff, "/admin/assistant/run/")
    admin.get_by_role("textbox", name="Search").fill("lantern")
    admin.get_by_role("button", name="Search").click()
    admin.locator("input.action-select").check()
    admin.locator("select[name=action]").select_option(label="Stop these runs and free their teams")
    admin.locator("button[name=index]").click()
    expect(admin.get_by_text("Their teams are free.")).to_be_visible()
    screenshot(admin, "admin-runs")

    gate.set()
    model.will(proposes(message="In time"))
    chat.ask("Again")
    assert [message["text"] for message in chat.finished()] == [
        "Veteran at 25",
        "Staff stopped this run. Your question is kept: ask again.",
        "Again",
        "In time",
    ]


def test_a_portuguese_browser_asks_reviews_and_applies_in_portuguese(page_of, model, owner, server):
    model.will(proposes(VETERAN_OPERATIONS, "Dou o cargo Veteran a quem impulsiona, no nível 25."))
    page = page_of(owner, f"/servers/{server.pk}/rewards/", locale="pt-BR")
    page.get_by_role("button", name="Assistente", exact=True).click()
    page.get_by_role("combobox", name="Mensagem para o assistente").fill("Veteran no nível 25, só para boosters")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Ver as alterações").click()
    expect(page.get_by_role("dialog")).to_contain_text("nível 25")
    screenshot(page, "review-portuguese")

    page.get_by_role("button", name="Aplicar").click()

    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".react-flow__node")).to_have_count(3)
    expect(page.get_by_role("log")).to_contain_text("por owner")
    screenshot(page, "editor-portuguese")
