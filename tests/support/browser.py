"""Chromium, and Daphne in this process for it to talk to."""

import asyncio
import os
import threading
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.support.people import Client
from tests.support.processes import chromium_path
from tests.support.waiting import until

expect.set_options(timeout=20_000)

# A test's page is gone before the optimising compilers' work would pay off.
CHROMIUM_ARGUMENTS = ["--js-flags=--max-opt=1"]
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
    from daphne.http_protocol import WebRequest

    def requests():
        connections = list(daphne.connections.items())
        return [each.get("application_instance") for protocol, each in connections if isinstance(protocol, WebRequest)]

    yield f"http://127.0.0.1:{daphne.listening_addresses[0][1]}"
    # A closed page's last request would otherwise find the database gone, and log that during the next test.
    until(lambda: all(each is None or each.done() for each in requests()))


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


@pytest.fixture
def new_page(chromium):
    """A page in a browser profile of its own. A script error, or a load that the CSP blocks, fails the test."""
    contexts, errors = [], []

    def open_page(base_url, **options):
        contexts.append(
            chromium.new_context(base_url=base_url, **{"viewport": {"width": 1440, "height": 900}, **options})
        )
        contexts[-1].add_init_script(NO_CLICKS_WHILE_LOADING)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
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
