from axe_playwright_python.sync_playwright import Axe

from tests.support.browser import screenshot


def check_page(page, name):
    """Nothing serious for axe-core and nothing too wide, on a desktop and on a phone in the dark."""
    for suffix, width, scheme in (("-phone", 390, "dark"), ("", 1440, "light")):
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=scheme)
        screenshot(page, name + suffix)
        violations = Axe().run(page).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
