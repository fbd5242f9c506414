"""An admin saves MEE6's leaderboard page by page, as the manual says, and imports what was saved."""

import json

import pytest
import requests
from aiohttp import web

from graphs.document.curves import MEE6
from tomori.sandbox.server import Sandbox

PLAYERS = {200_000_000_000_000_000 + number: 250_000 - 97 * number for number in range(2300)}


@pytest.fixture
def download(world, levels):
    """`download(page)`, from a loopback server that answers as MEE6's address does. `refusal` is given instead."""

    @web.middleware
    async def leaderboard(request, handler):
        if download.refusal is not None:
            return download.refusal
        limit, page = int(request.query["limit"]), int(request.query["page"])
        players = [
            {"id": str(key), "guild_id": levels.guild["id"], "username": "é", "xp": xp, "level": MEE6.level_at(xp)}
            for key, xp in list(PLAYERS.items())[page * limit : (page + 1) * limit]
        ]
        rewards = [{"rank": 40, "role": {"id": levels.role("Veteran"), "name": "Veteran"}}]
        guild = {"id": levels.guild["id"], "name": "Lantern Hall"}
        rates = {"xp_per_message": [15, 25], "xp_rate": 1.0}
        return web.json_response(
            {"page": page, "guild": guild, "player": None, "players": players, "role_rewards": rewards, **rates}
        )

    with Sandbox(world, middlewares=[leaderboard]) as server:

        def download(page):
            path = f"/api/plugins/levels/leaderboard/{levels.guild['id']}"
            return requests.get(server.url + path, {"limit": 1000, "page": page}).content

        download.refusal = None
        yield download


def reward_cards(levels):
    return [
        card["type"] for card in levels.api.get(f"servers/{levels.server.pk}/reward-graph/").json()["graph"]["cards"]
    ]


def test_page_after_page_brings_everyone_and_each_reward_once(levels, download):
    for page in range(3):
        levels.bring(download(page), rewards=True)
    assert levels.everyone() == PLAYERS
    assert reward_cards(levels) == ["level_roles"]
    assert levels.upload(download(3)).status_code == 400


def test_the_pages_can_be_one_file(levels, download):
    levels.bring([json.loads(download(page)) for page in range(4)])
    assert levels.everyone() == PLAYERS


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        ({"status": 401, "text": '{"error": {"message": "Leaderboard is private"}, "status_code": 401}'}, "public"),
        (
            {"status": 429, "text": "<!DOCTYPE html>\n<html><title>Access denied</title>\n<p>Error 1015</p></html>"},
            "web page",
        ),
    ],
)
def test_a_refusal_that_was_saved_instead_names_its_cause(levels, download, refusal, cause):
    download.refusal = web.Response(**refusal)
    response = levels.upload(download(0))
    assert (response.status_code, cause in response.text) == (400, True), response.text
