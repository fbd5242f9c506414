"""The sandbox as `tomori serve` hosts it, and what a person does on its chat page."""

import pytest

from tests.support.endpoint import says
from tests.support.waiting import until
from tomori.discord.worker import BotWorker
from tomori.sandbox.hosting import add_sandbox_server, hosted_sandbox


@pytest.fixture
def sandbox_server(transactional_db, team, model, settings, tmp_path, no_logged_errors):
    """As under `tomori serve` with no token."""
    settings.DATA_DIR = tmp_path
    model.otherwise = says("Hello!")
    with hosted_sandbox() as connection:
        server, bot = add_sandbox_server(team), BotWorker(connection)
        bot.start()
        assert bot.settled.wait(30)
        until(server.members.filter(name="Wren").exists)
        yield server
        bot.stop()


def send(page, text):
    box = page.get_by_role("textbox", name="Message ")
    box.fill(text)
    box.press("Enter")


def run(page, path, **options):
    page.get_by_role("textbox", name="Message ").fill(f"/{path}")
    page.get_by_role("button", name=f"/{path}").click()
    for name, value in options.items():
        field = page.get_by_label(name, exact=True)
        (field.select_option if field.evaluate("field => field.tagName") == "SELECT" else field.fill)(value)
    if options:
        page.get_by_role("button", name="Run").click()


def newest(page):
    return page.get_by_role("article").last


def become(page, person):
    page.get_by_label("You are").select_option(label=person)
