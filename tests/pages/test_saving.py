"""Nobody's work is lost: with two browsers, a reload, a lost connection or an ended session."""

import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from memory.models import Persona
from tests.support.commands import Commands, option
from tests.support.looks import check_page
from tests.support.network import TEAM_URL
from tests.support.people import person_id
from tests.support.routes import is_page, our_routes
from tests.support.waiting import until
from tomori.llm.models import TeamEndpoint

SAVED = re.compile(r"^Saved(\.|$)")
# Searches are not work.
TEXT_BOXES = (
    "#main :is(textarea, input:is(:not([type]), [type=text], [type=url], [type=number]))"
    ":not([role=search] *, .picker *)"
)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def lose_next_answer(page, method):
    def lose(route):
        if route.request.method != method or lost:
            route.fallback()
        else:
            lost.append(route.fetch())
            route.abort()

    lost = []
    page.route("**/*", lose)


@pytest.fixture
def tab(page_of):
    def open_tab(user, path):
        page = page_of(user, path)
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    return open_tab


def test_on_every_page_typed_text_survives_a_reload_and_no_secret_is_stored(things, api, owner, tab):
    page, filled = tab(owner, "/me/"), 0
    for route in our_routes():
        if not is_page(api.get(path := "/" + route.format(**things))):
            continue
        page.goto(path, wait_until="networkidle")
        boxes = [box for box in page.locator(TEXT_BOXES).all() if box.is_visible() and box.is_editable()]
        for number, box in enumerate(boxes, 11):
            box.fill(str(number))
        for box in page.locator("input[type=password]").all():
            box.fill("hunter2")
        assert "hunter2" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])"), route
        if boxes:
            page.reload()
        for number, box in enumerate(boxes, 11):
            expect(box, route).to_have_value(str(number))
        filled += len(boxes)
        page.evaluate("sessionStorage.clear()")
    assert filled > 30


def test_a_form_restored_after_a_reload_merges_and_asks_about_a_clash(team, owner, editor, tab):
    persona = Persona.objects.create(team=team, name="Lamp", instructions="Glow.")
    mine, theirs = (tab(user, f"/teams/lantern/personas/{persona.pk}/") for user in (owner, editor))
    mine.get_by_label("Name", exact=True).fill("Candle")
    mine.get_by_label("Trigger words").fill("wax")
    theirs.get_by_label("Name", exact=True).fill("Torch")
    theirs.get_by_label("Instructions").fill("Burn.")
    button(theirs, "Save").click()
    expect(theirs.get_by_text(SAVED)).to_be_visible()

    mine.reload()
    expect(mine.get_by_text("Your unsaved edits were restored.")).to_be_visible()
    check_page(mine, "form-restored")
    button(mine, "Save").click()
    expect(mine.locator(".clash")).to_contain_text(re.compile("editor saved.*Torch.*Candle", re.DOTALL))
    check_page(mine, "form-clash")
    button(mine, "Use the saved one").click()
    button(mine, "Save").click()
    expect(mine.get_by_text(SAVED)).to_be_visible()
    assert Persona.objects.values_list("name", "instructions", "trigger_words").get() == ("Torch", "Burn.", ["wax"])
    mine.go_back()
    expect(mine.get_by_label("Name", exact=True)).to_have_value("Torch")
    expect(mine.get_by_text("were restored")).to_have_count(0)


def test_a_key_survives_a_form_error_and_a_lost_connection(team, owner, tab):
    page = tab(owner, "/teams/lantern/model/")
    page.get_by_label("Endpoint").fill("http://models.example/v1")
    page.get_by_label("API key").fill("the-teams-secret")
    page.get_by_label("Model", exact=True).fill("big")
    button(page, "Save").click()
    expect(page.get_by_text("must be HTTPS")).to_be_in_viewport()
    expect(page.get_by_label("Endpoint")).to_be_focused()
    page.get_by_label("Endpoint").fill(TEAM_URL)
    page.context.set_offline(True)
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    button(page, "Save").click()
    expect(page.get_by_text(SAVED)).to_be_visible()
    assert TeamEndpoint.objects.get().key == "the-teams-secret"


@pytest.mark.parametrize("path", ["chat/", "levels/"])
def test_edits_are_saved_after_signing_in_again(server, owner, tab, path):
    owner.set_password("a long password")
    owner.save()
    page = tab(owner, f"/servers/{server.pk}/{path}")
    box = page.locator("input[name=cooldown_seconds]").or_(page.get_by_label("Cooldown in seconds"))
    box.fill("77")
    Session.objects.all().delete()
    button(page, "Save").click()
    expect(page.get_by_role("alert").last).to_contain_text("You are signed out")
    check_page(page, f"signed-out-{path.strip('/')}")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in").last.click()
    opened.value.get_by_label("Username").fill("owner")
    opened.value.get_by_label("Password").fill("a long password")
    button(opened.value, "Sign in").click()
    expect(button(opened.value, "Sign out")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_text(SAVED)).to_be_visible()
    page.reload()
    expect(box).to_have_value("77")
    expect(page.get_by_text("were restored")).to_have_count(0)


def test_saving_one_note_keeps_the_text_in_another_even_if_that_is_then_deleted(server, owner, tab):
    doomed, _other = server.notes.create(text="Quiz on Monday"), server.notes.create(text="Be kind")
    page = tab(owner, f"/servers/{server.pk}/notes/")
    first, second = page.get_by_label("Note", exact=True).all()
    second.fill("Quiz on Friday")
    first.fill("x" * 501)
    button(page, "Save").first.click()
    expect(first).to_have_accessible_description(re.compile("at most 500"))
    first.fill("Be very kind")
    button(page, "Save").first.click()
    expect(page.get_by_text(SAVED)).to_be_visible()
    doomed.delete()
    button(page, "Save").last.click()
    expect(page.get_by_role("alert")).to_contain_text("deleted or replaced meanwhile")
    expect(second).to_have_value("Quiz on Friday")
    check_page(page, "note-gone")


def test_a_reload_a_double_click_or_a_lost_answer_makes_nothing_twice(api, server, team, owner, tab):
    page = tab(owner, "/me/")
    page.get_by_label("Name").fill("script")
    for name, path in (("Create token", None), ("Invite someone", "/teams/lantern/teammates/")):
        if path:
            page.goto(path)
        button(page, name).dblclick(delay=150)
        expect(page.locator("#secret")).to_be_visible()
        page.reload()
    assert (owner.api_tokens.count(), team.invitations.count()) == (1, 1)

    page.goto("/teams/lantern/personas/new/")
    page.get_by_label("Name", exact=True).fill("Lamp")
    page.get_by_label("Instructions").fill("Glow.")
    lose_next_answer(page, "POST")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    button(page, "Save").dblclick()
    expect(page.get_by_role("heading", name="Personas")).to_be_visible()
    assert Persona.objects.count() == 1

    commands = Commands(api, server)
    commands.add()
    page.goto(f"/{commands.path}")
    page.get_by_role("button", name="Duplicate").dblclick(delay=150)
    expect(page.get_by_text("/hello-2").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    assert len(commands.listed()) == 2


def test_levels_and_a_members_xp_ask_about_a_clash(api, server, guild, owner, editor, tab):
    path = f"servers/{server.pk}/levels/"
    page = tab(editor, f"/{path}")
    page.get_by_label("Most XP per message").fill("50")
    api.patch(path, {"xp_max": 40, "cooldown_seconds": 5})
    button(page, "Save").click()
    expect(page.locator(".clash")).to_contain_text(re.compile("Most XP.*owner saved.*40.*50"))
    expect(page.locator(".clash")).to_be_in_viewport()
    check_page(page, "levels-clash")
    button(page, "Keep mine").click()
    button(page, "Save").click()
    expect(page.get_by_label("Cooldown in seconds")).to_have_value("5")
    assert api.get(path).json()["xp_max"] == 50

    member = f"{path}members/{person_id(guild, 'Fox')}/"
    api.put(member, {"xp": 100})
    page.get_by_role("link", name="Leaderboard").click()
    button(page, "Change the XP of Fox").click()
    page.get_by_label("Total XP").fill("110")
    api.put(member, {"xp": 4200})
    button(page, "Save").click()
    expect(page.locator(".clash")).to_contain_text(re.compile("4200.*110"))
    button(page, "Use the saved one").click()
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert api.get(member).json()["xp"] == 4200


def test_a_commands_form_loses_nothing_that_was_typed(api, server, owner, tab):
    commands = Commands(api, server)
    command = commands.add(cooldown_seconds=60, options=[option("drink", choices=["tea", "milk"])])
    page = tab(owner, f"/{commands.path}{command['id']}/")
    for kind in ("Number", "Text"):
        page.get_by_label("Type", exact=True).select_option(label=kind)
    expect(page.get_by_label("Choices")).to_have_value("tea\nmilk")

    cooldown = page.get_by_label("Cooldown in seconds")
    cooldown.clear()
    cooldown.press_sequentially("1e")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("This is not a number")
    expect(cooldown).to_be_focused()
    cooldown.fill("10")

    commands.change(command, mode="graph")
    page.get_by_label("Reply", exact=True).fill("Typed in the second tab")
    button(page, "Save as a graph").click()
    expect(page.get_by_text("has become a graph")).to_be_in_viewport()
    page.reload()
    expect(page.get_by_label("Reply", exact=True)).to_have_value("Typed in the second tab")
    page.get_by_label("Reply", exact=True).clear()
    button(page, "Save").click()
    expect(page.get_by_role("heading", name="Custom commands")).to_be_visible()
    (saved,) = commands.listed()
    assert (saved["cooldown_seconds"], saved["options"][0]["choices"]) == (10, ["tea", "milk"])


def test_a_link_that_is_followed_while_a_form_is_being_sent_wins_over_its_redirect(team, owner, tab):
    persona = Persona.objects.create(team=team, name="Lamp", instructions="Glow.")
    page, held = tab(owner, path := f"/teams/lantern/personas/{persona.pk}/"), []
    # Playwright cannot look into a page that is being left, so the page says when it has read the answer.
    page.evaluate("""() => {
      const remove = Storage.prototype.removeItem;
      Storage.prototype.removeItem = function (key) {
        remove.call(this, key);
        setTimeout(() => console.log("draft forgotten"));
      };
    }""")
    page.get_by_label("Name", exact=True).fill("Candle")
    for address in (path, "/me/"):
        page.route(f"**{address}", lambda route: held.append(route) if len(held) < 2 else route.continue_())
    with page.expect_request(f"**{path}"):
        button(page, "Save").click()
    with page.expect_request("**/me/"):
        page.locator("a[href='/me/']").first.dispatch_event("click")
    until(lambda: page.wait_for_timeout(10) or len(held) == 2)
    saving, following = held
    with page.expect_console_message(lambda line: line.text == "draft forgotten"):
        saving.continue_()
    following.continue_()
    page.wait_for_url("**/me/")
    assert Persona.objects.get().name == "Candle"
