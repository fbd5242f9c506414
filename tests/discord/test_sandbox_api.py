"""The chat page's routes reach only their own server's people and messages."""

import pytest

from tests.support.people import channel_id, person_id
from tomori.sandbox import messages
from tomori.sandbox.hosting import running_sandbox
from tomori.sandbox.sample import add_sample_server


@pytest.mark.parametrize("route", ["edit", "delete", "reactions", "components", "voice"])
def test_another_servers_channels_and_people_are_unknown(api, sandbox_server, route):
    world = running_sandbox().world
    with world.lock:
        ours, theirs = world.guild(str(sandbox_server.pk)), add_sample_server(world, "Theirs")
        channel = channel_id(theirs, "general")
        message = messages.send(world, channel, person_id(theirs, "Otter"), {"content": "Ours"})
    body = {"channel": channel, "message": message["id"], "to": channel_id(theirs, "lounge")}
    body |= {"text": "Changed", "emoji": "👍", "add": True, "custom_id": "a"}
    for guild, unknown in ((ours, "Unknown Channel"), (theirs, "Unknown Member")):
        response = api.post(
            f"servers/{sandbox_server.pk}/sandbox/{route}/", body | {"person": person_id(guild, "Otter")}
        )
        assert unknown in response.json()["detail"]
