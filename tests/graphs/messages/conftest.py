import pytest

from graphs.runtime import jobs, message_events
from proxy import copies
from tests.support.graphs import graph, save
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def forget_earlier_messages():
    """Every test has the same channel ids."""
    for remembered in (copies._originals, copies._reposts, copies._authors, message_events._recent):
        remembered.clear()


@pytest.fixture
def live_graph(api, server):
    return lambda *cards, links=None: save(api, server, graph(*cards, links=links))


@pytest.fixture
def last(discord):
    """The bot's newest message in a channel, once panels are up to date and all is sent."""

    def last(channel="levels", person=None):
        discord.settle()
        jobs.refresh_panels()
        discord.settle()
        messages = until(lambda: discord.bot_messages(channel, person))
        return discord.current(max(messages, key=lambda each: int(each["id"])))

    return last


@pytest.fixture
def answer(discord):
    """The text of the bot's answer to a press, once all that it caused has been sent."""

    def answer(interaction):
        discord.settle()
        return interaction.message and interaction.message["content"]

    return answer
