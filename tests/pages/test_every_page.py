"""Each page is accessible, fits a phone, and loads nothing from another host."""

import re

import pytest

from tests.support.browser import screenshot
from tests.support.looks import CUT_OFF, serious_violations
from tests.support.routes import is_page, our_routes

LOOKS = {
    "desktop": {"viewport": {"width": 1440, "height": 900}, "color_scheme": "light", "locale": "en-US"},
    "phone": {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark", "locale": "fr-FR"},
}


@pytest.mark.parametrize("look", LOOKS)
def test_every_page_is_sound(look, site, things, api, owner, page_of):
    routes = [route for route in our_routes() if is_page(api.get("/" + route.format(**things)))]
    assert len(routes) > 20
    page, faults = page_of(owner, "/me/", **LOOKS[look]), []
    page.on("request", lambda request: request.url.startswith((site, "data:")) or faults.append(request.url))
    for route in routes:
        page.goto("/" + route.format(**things), wait_until="networkidle")
        faults += [f"{route}: {each}" for each in serious_violations(page)]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"{route} is wider than the screen")
        faults += [f"{route} cuts off “{text}”" for text in page.evaluate(CUT_OFF)]
        screenshot(page, f"{look}-{re.sub(r'[^a-z]+', '-', route).strip('-')}")
    assert faults == []


def test_the_editors_panels_cut_off_no_french_on_a_phone(site, things, owner, page_of):
    page, faults = page_of(owner, f"/servers/{things['server_id']}/rewards/", **LOOKS["phone"]), []
    buttons = page.locator(".toolbar button:enabled")
    buttons.first.wait_for()
    assert buttons.count() > 4
    for card in ("c1", "c2", "c3"):
        page.goto(f"{page.url.partition('?')[0]}?card={card}", wait_until="networkidle")
        faults += page.evaluate(CUT_OFF)
        screenshot(page, f"phone-editor-{card}")
    for number in range(buttons.count()):
        page.reload()
        buttons.nth(number).click()
        page.wait_for_load_state("networkidle")
        faults += page.evaluate(CUT_OFF)
        screenshot(page, f"phone-editor-{number}")
    assert faults == []


def test_the_accessibility_check_finds_a_nameless_button_and_faint_text(page_of, owner):
    page = page_of(owner, "/me/")
    assert serious_violations(page) == []
    page.locator("main").evaluate("""(main) => {
      main.insertAdjacentHTML("afterbegin", "<button></button><p id=faint>Faint</p>");
      faint.style.color = "#ddd";
    }""")
    assert [each.split()[0] for each in serious_violations(page)] == ["button-name", "color-contrast"]
