"""The sandbox refuses what Discord's documentation says that Discord refuses."""

import json
from contextlib import closing

import pytest
import requests
import websocket

from tests.support.people import channel_id, person_id
from tomori.sandbox import commands
from tomori.sandbox.bounds import check_body
from tomori.sandbox.world import ApiError


def button(custom_id="a", **details):
    return {"type": 2, "style": 1, "label": "Go", "custom_id": custom_id, **details}


def row(*components):
    return {"type": 1, "components": list(components)}


def select(count):
    return {"type": 3, "custom_id": "s", "options": [{"label": "x", "value": str(n)} for n in range(count)]}


BOUNDS = {
    "content": (2000, lambda n: {"content": "x" * n}),
    "embeds": (10, lambda n: {"embeds": [{"title": "x"}] * n}),
    "title": (256, lambda n: {"embeds": [{"title": "x" * n}]}),
    "description": (4096, lambda n: {"embeds": [{"description": "x" * n}]}),
    "all embeds": (6000, lambda n: {"embeds": [{"description": "x" * 3000}, {"description": "x" * (n - 3000)}]}),
    "fields": (25, lambda n: {"embeds": [{"fields": [{"name": "x", "value": "x"}] * n}]}),
    "field value": (1024, lambda n: {"embeds": [{"fields": [{"name": "x", "value": "x" * n}]}]}),
    "colour": (0xFFFFFF, lambda n: {"embeds": [{"title": "x", "color": n}]}),
    "pings": (100, lambda n: {"content": "x", "allowed_mentions": {"users": ["1"] * n}}),
    "rows": (5, lambda n: {"components": [row(button(str(each))) for each in range(n)]}),
    "buttons": (5, lambda n: {"components": [row(*(button(str(each)) for each in range(n)))]}),
    "same custom id": (1, lambda n: {"components": [row(*[button()] * n)]}),
    "label": (80, lambda n: {"components": [row(button(label="x" * n))]}),
    "options": (25, lambda n: {"components": [row(select(n))]}),
    "newer layout": (40, lambda n: {"flags": 1 << 15, "components": [{"type": 10, "content": "x"}] * n}),
}


@pytest.mark.parametrize(("most", "body"), BOUNDS.values(), ids=BOUNDS)
def test_a_message_is_taken_at_its_bound_and_refused_past_it(most, body):
    check_body(body(most))
    with pytest.raises(ApiError) as refusal:
        check_body(body(most + 1))
    assert refusal.value.code == 50035


def test_the_sixth_message_in_a_channel_gets_a_429_and_another_channel_does_not(sandbox, guild):
    sandbox.limits.time_scale = 100

    def post(channel):
        url = f"{sandbox.api_url}/channels/{channel_id(guild, channel)}/messages"
        return requests.post(url, json={"content": "x"}, headers={"Authorization": f"Bot {sandbox.world.token}"})

    *taken, refused = (post("general") for _ in range(6))
    assert [each.headers["X-RateLimit-Remaining"] for each in taken] == ["4", "3", "2", "1", "0"]
    assert (refused.status_code, refused.headers["X-RateLimit-Scope"], refused.json()["global"]) == (429, "user", False)
    assert 0 < refused.json()["retry_after"] <= int(refused.headers["Retry-After"])
    other = post("levels")
    assert (other.status_code, other.headers["X-RateLimit-Bucket"]) == (200, refused.headers["X-RateLimit-Bucket"])


@pytest.mark.parametrize(
    ("frames", "code"),
    [
        ([{"op": 1, "d": None}] * 121, 4008),
        ([{"op": 1, "d": "x" * 4096}], 4002),
        ([{"op": 8, "d": {"guild_id": "1"}}], 4003),
        ([{"op": 2, "d": {"token": "token"}}], 4011),
        ([{"op": 2, "d": {"token": "token", "shard": [2, 2]}}], 4010),
        ([{"op": 2, "d": {"token": "token", "shard": [0, 2]}}] * 2, 4005),
    ],
)
def test_the_gateway_closes_with_discords_code(sandbox, frames, code):
    sandbox.world.token, sandbox.gateway.shards = "token", 2
    with closing(websocket.create_connection(sandbox.url.replace("http", "ws") + "/gateway", timeout=20)) as socket:
        for frame in frames:
            socket.send(json.dumps(frame))
        while (received := socket.recv_data())[0] != websocket.ABNF.OPCODE_CLOSE:
            pass
    assert int.from_bytes(received[1][:2]) == code


def test_an_interaction_cannot_be_answered_after_three_seconds(sandbox, world, guild):
    commands.overwrite(world, commands.GLOBAL, [{"name": "slow", "description": "Slow"}])
    interaction = sandbox.interactions.start(person_id(guild, "Fox"), channel_id(guild, "general"), "slow", {})
    interaction.started -= 3.01
    url = f"{sandbox.api_url}/interactions/{interaction.payload['id']}/{interaction.payload['token']}/callback"
    assert requests.post(url, json={"type": 5}).json()["code"] == 10062
