import csv
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from tests.support.endpoint import proposes, refuses
from tests.support.looks import check_page
from tests.support.network import TEAM_URL
from tomori.llm.models import Usage

SETTINGS, USAGE = "/teams/lantern/model/", "/teams/lantern/usage/"
KEY = "the-teams-own-secret"


def suggestions(form):
    return form.locator("datalist option").all_text_contents()


def test_the_owner_lists_models_saves_an_endpoint_and_never_sees_the_key_again(page_of, chat, model, network, owner):
    page = page_of(owner, SETTINGS)
    expect(page.get_by_text("The assistant uses scripted")).to_be_visible()
    form = page.get_by_role("form", name="This team's own")
    form.get_by_label("Endpoint").fill("http://models.example/v1")
    form.get_by_role("button", name="List models").click()
    expect(form.get_by_role("status")).to_contain_text("must be HTTPS at a public address")

    form.get_by_label("Endpoint").fill(TEAM_URL)
    form.get_by_label("API key").fill(KEY)
    form.get_by_role("button", name="List models").click()
    expect(form.get_by_role("status")).to_contain_text("Models found: 2")
    assert (suggestions(form), model.headers[-1]["Authorization"]) == (["other", "scripted"], f"Bearer {KEY}")

    model.models = refuses("<b>Out of funds</b>", 402)
    form.get_by_role("button", name="List models").click()
    expect(form.get_by_role("status")).to_contain_text("Out of funds")
    assert suggestions(form) == []

    form.get_by_label("Model", exact=True).fill("unlisted")
    form.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The assistant uses unlisted")).to_be_visible()
    assert KEY not in page.content()
    check_page(page, "model-settings")

    for removes, sent in ((False, f"Bearer {KEY}"), (True, None)):
        form.get_by_label("Remove the saved key").set_checked(removes)
        with page.expect_navigation():
            form.get_by_role("button", name="Save").click()
        model.will(proposes())
        chat.ask()
        assert (model.headers[-1]["Authorization"], model.requests[-1]["model"]) == (sent, "unlisted")


def test_the_operator_sets_a_local_model_and_a_teammate_sets_nothing(page_of, staff, team, teammate, endpoint):
    team.memberships.create(user=staff)
    page = page_of(staff, SETTINGS)
    expect(page.get_by_text("No model is set")).to_be_visible()
    page.get_by_label("Endpoint").fill(f"{endpoint.url}/chat/completions")
    page.get_by_role("button", name="List models").click()
    expect(page.get_by_role("status").last).to_contain_text("Models found: 2")
    page.get_by_label("Model", exact=True).fill("other")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Endpoint")).to_have_value(endpoint.url)

    theirs = page_of(teammate, SETTINGS)
    expect(theirs.get_by_text("The assistant uses other")).to_be_visible()
    expect(theirs.get_by_role("textbox")).to_have_count(0)


def test_staff_price_a_model_and_cap_a_team_which_then_sees_why_it_is_stopped(page_of, staff, chat, model, owner):
    admin = page_of(staff, "/admin/llm/platformmodel/add/")
    expect(admin.get_by_label("Name")).to_have_value("scripted")
    admin.get_by_label("Input price").fill("10000")
    admin.get_by_label("Output price").fill("50000")
    admin.get_by_role("button", name="Save", exact=True).click()
    expect(admin.get_by_text("was added successfully")).to_be_visible()
    admin.goto("/admin/llm/creditcap/add/")
    admin.locator(".select2-selection").click()
    admin.get_by_role("option", name="Lantern").click()
    admin.get_by_label("Monthly credits").fill("2")
    admin.get_by_role("button", name="Save", exact=True).click()
    expect(admin.get_by_text("was added successfully")).to_be_visible()

    model.will(proposes(message="First"))
    assert chat.ask()["text"] == "First"
    assert "reached its cap of 2 credits" in chat.ask()["text"]
    admin.reload()
    expect(admin.locator(".field-used_this_month")).to_have_text("2.0000")
    page = page_of(owner, USAGE)
    expect(page.get_by_text("This month's cap is reached")).to_be_visible()
    expect(page.get_by_role("progressbar", name="Monthly cap: 2")).to_have_attribute("value", "2")


def test_usage_is_charted_by_month_and_exported(page_of, site, team, owner, teammate):
    page = page_of(teammate, USAGE)
    expect(page.get_by_text("No calls in this month")).to_be_visible()
    last_month = (timezone.now().replace(day=1) - timedelta(days=1)).replace(day=1)
    for day in range(20):
        feature, user = ("chat", None) if day % 3 else ("assistant", owner)
        row = team.usage.create(
            feature=feature,
            user=user,
            model=f"model-{day % 2}",
            input_tokens=1000 * day,
            credits=day,
            estimated=day < 2,
        )
        Usage.objects.filter(pk=row.pk).update(at=last_month + timedelta(days=day))
    page.reload()
    page.get_by_label("Month").select_option(index=1)
    expect(page.get_by_role("definition").first).to_have_text("190,000")
    expect(page.get_by_text("Estimated for 2 calls")).to_be_visible()
    check_page(page, "usage")

    page.get_by_role("button", name="Credits").click()
    for chart, figures in {"model": "model-1100model-090", "person": "owner63", "feature": "Discord chat127"}.items():
        expect(page.get_by_role("figure").filter(has_text=f"By {chart}")).to_contain_text(figures)
    page.get_by_text("Show the figures").press("Enter")
    expect(page.get_by_role("row").nth(20).get_by_role("cell").last).to_have_text("19")

    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert sum(int(row["input_tokens"]) for row in csv.DictReader(file)) == 190_000
