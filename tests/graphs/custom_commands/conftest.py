import pytest

from tests.support.commands import Commands


@pytest.fixture
def commands(api, server):
    return Commands(api, server)


@pytest.fixture
def say(discord):
    """`say("Fox", "daily", item="VIP")` is the text of the bot's answer, once all that it caused has been sent."""

    def say(person, name, **options):
        discord.settle()
        answer = discord.command(person, name, **options)
        discord.settle()
        return answer["content"]

    return say
