"""Chromium, and Daphne in this process for it to talk to."""

import asyncio
import os
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.support.people import Client
from tests.support.processes import call, chromium_path
from tests.support.waiting import until

expect.set_options(timeout=20_000)

CHROMIUM_ARGUMENTS = [
    # A test's page is gone before the optimising compilers' work would pay off.
    "--js-flags=--max-opt=1",
    # A profile's tabs share one process, which has our scripts compiled already.
    "--process-per-site",
]
# Playwright clicks sooner than a person can: before the page's scripts have run, and on a page that a sent form is
# about to replace. This makes it wait.
NO_CLICKS_WHILE_LOADING = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: none !important }");
  document.adoptedStyleSheets = [sheet];
  addEventListener("DOMContentLoaded", () => sheet.replaceSync(`
    body:has(form[method=post][aria-busy]) { pointer-events: none }
    form[method=post][aria-busy] { pointer-events: auto }
  `));
}"""


def missing(what):
    """A machine may lack Chromium or a server, but CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="session")
def daphne():
    from daphne.server import twisted_loop

    from tomori.web.server import web_server

    server = web_server("127.0.0.1", 0, signal_handlers=False)

    def run():
        asyncio.set_event_loop(twisted_loop)
        server.run()

    threading.Thread(target=run, name="daphne", daemon=True).start()
    until(lambda: server.listening_addresses)
    return server


@pytest.fixture
def site(transactional_db, daphne):
    url = f"http://127.0.0.1:{daphne.listening_addresses[0][1]}"
    yield url
    # A closed page's last request or websocket would otherwise find the database gone, and log that during the next
    # test. Once Daphne has answered this, it has read all that came before.
    call("GET", f"{url}/livez")
    handlers = [each.get("application_instance") for each in list(daphne.connections.values())]
    until(lambda: all(each is None or each.done() for each in handlers))


@pytest.fixture(scope="session")
def browser_and_loop():
    path = chromium_path()
    if not path:
        missing("Chromium")
    with sync_playwright() as playwright:
        browser, loop = (
            playwright.chromium.launch(executable_path=path, args=CHROMIUM_ARGUMENTS),
            asyncio.get_running_loop(),
        )
        asyncio._set_running_loop(None)
        yield browser, loop
        asyncio._set_running_loop(loop)
        browser.close()


@pytest.fixture
def chromium(browser_and_loop, monkeypatch):
    """Playwright's event loop runs in the test's thread, where Django and `asyncio.run` want none between tests."""
    browser, loop = browser_and_loop
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    asyncio._set_running_loop(loop)
    yield browser
    asyncio._set_running_loop(None)


def new_profile(browser, base_url, **options):
    profile = browser.new_context(base_url=base_url, **{"viewport": {"width": 1440, "height": 900}, **options})
    profile.add_init_script(NO_CLICKS_WHILE_LOADING)
    return profile


class Profiles:
    """Browser profiles of the site, which tests use in turn. A new one would fetch and compile every script again."""

    def __init__(self, browser):
        self.browser, self.unused = browser, []

    def take(self, site):
        if self.unused:
            return self.unused.pop()
        profile = new_profile(self.browser, site)
        # This tab stays open, and with it the process.
        profile.new_page().goto("/livez")
        return profile

    def give_back(self, profile):
        first, *others = profile.pages
        for page in others:
            page.close()
        first.evaluate("localStorage.clear()")
        profile.clear_cookies()
        profile.clear_permissions()
        profile.set_offline(False)
        self.unused.append(profile)


@pytest.fixture(scope="session")
def profiles(browser_and_loop):
    return Profiles(browser_and_loop[0])


@pytest.fixture
def new_page(chromium, profiles, request):
    """A page with cookies and storage of its own. A script error, or a load that the CSP blocks, fails the test.

    With any of Playwright's options, it is in a profile that no later test gets.
    """
    # Asking for it first makes it outlast the pages.
    site = request.getfixturevalue("site") if "site" in request.fixturenames else None
    errors = []

    def open_page(base_url, **options):
        if base_url == site and not options:
            cleanups.callback(profiles.give_back, profile := profiles.take(site))
        else:
            profile = cleanups.enter_context(new_profile(chromium, base_url, **options))
        page = profile.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    with ExitStack() as cleanups:
        yield open_page
    assert errors == []


@pytest.fixture
def page_of(site, new_page):
    """`page_of(user, path)` opens the path, signed in."""

    def signed_in(user, path, **options):
        page, name = new_page(site, **options), settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": Client(user).cookies[name].value, "url": site}])
        page.goto(path)
        return page

    return signed_in


def wait_for_forms(page):
    """A script sends the dashboard's forms, so a click returns before the next page has begun to load."""
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    page.wait_for_load_state()


def pick(picker, name):
    """Chooses a role, a channel or a member in a picker, by typing its name."""
    picker.click()
    picker.fill(name)
    picker.page.get_by_role("option").get_by_text(name, exact=True).first.click()


def screenshot(page, name):
    """Saved only when SCREENSHOTS names a folder."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True, animations="disabled")
