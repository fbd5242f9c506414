from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.support.endpoint import refuses, says
from tests.support.people import role_id
from tomori.llm.models import PlatformEndpoint


@pytest.fixture
def doctor(settings, sandbox, endpoint, transactional_db):
    settings.DISCORD_TOKEN, settings.DISCORD_API_URL = sandbox.world.token, sandbox.api_url
    settings.LLM_BASE_URL, settings.LLM_MODEL = endpoint.url, "scripted"
    settings.PLURALKIT_API_URL = f"{sandbox.url}/v2"
    endpoint.otherwise = says("ready")

    def failures():
        """What it says about each subject that failed."""
        output, exit_code = StringIO(), 0
        try:
            call_command("doctor", stdout=output)
        except CommandError:
            exit_code = 1
        lines = [line.removeprefix("FAILED ") for line in output.getvalue().splitlines() if line.startswith("FAILED")]
        assert exit_code == bool(lines)
        return dict(line.split(": ", 1) for line in lines)

    return failures


def test_a_healthy_installation_passes(bot, doctor):
    assert doctor() == {}


def test_each_fault_is_named_with_its_fix(doctor, server, guild, world, endpoint, settings):
    world.enabled_intents.remove("members")
    endpoint.otherwise = refuses("Incorrect API key provided", 401)
    server.roles.filter(pk=role_id(guild, "Tomori")).update(permissions=0)
    PlatformEndpoint.objects.create(key="sk-something")
    settings.ENCRYPTION_KEY = "another key"
    found = doctor()
    assert set(found) == {"Encryption key", "Model", "Intents", "Bot", "Role position"}
    assert "Turn on Server Members Intent on the Bot page" in found["Intents"]
    assert "Incorrect API key provided" in found["Model"]
    assert "Lantern Hall the bot lacks Manage Roles" in found["Role position"]
    assert "tomori serve" in found["Bot"]


def test_a_wrong_token_is_told_from_a_right_one(doctor, settings):
    settings.DISCORD_TOKEN = "wrong-token"
    assert "Discord refused it" in doctor()["Token"]
