"""Every route, by every method, as each kind of person. A route that is not listed here may only be read, and only by
the team: so a new one that does more fails until someone says who may use it."""

import json
import re
from contextlib import closing
from fnmatch import fnmatchcase

import pytest
import websocket
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from tests.support.deployment import open_socket
from tests.support.graphs import VETERAN
from tests.support.people import Client, mirror
from tests.support.routes import all_routes, is_page, our_routes
from tomori.core.offers import collect
from tomori.sandbox.sample import add_sample_server

STRANGER, OUTSIDER, TEAMMATE, EDITOR, OWNER = PEOPLE = ["stranger", "outsider", "teammate", "editor", "owner"]
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
# Sound enough to get past the routes that read their body before they check rights.
BODY = json.dumps({"version": 1, "graph": VETERAN})
TEAM, SERVER, GRAPH = "teams/{slug}/", "servers/{server_id}/", "api/v1/graphs/{graph_id}/"
# Its secret is all that a caller needs, so it takes neither a sign-in nor a CSRF token.
WEBHOOK = "hooks/{secret}"

# The least that someone must be, to read and to write. The first pattern that fits a route counts.
READERS = {
    STRANGER: [
        "sign-in/",
        "*/link/*",
        "discord/login/*",
        "translations.js",
        "language/",
        "api/v1/schema/",
        WEBHOOK,
        "leaderboard/*",
    ],
    OUTSIDER: [
        "",
        "sign-out/",
        "teams/",
        "me/",
        "me/password/",
        "me/memories/*",
        "me/unlink-discord/",
        "backup-passphrase/",
        "api/v1/me/*",
        "api/v1/servers/",
    ],
    EDITOR: [f"{SERVER}commands/new/", f"{SERVER}documents/?*", f"{SERVER}values/", f"api/v1/{SERVER}values/*"],
    OWNER: ["me/tokens/*"],
}
WRITERS = {
    STRANGER: READERS[STRANGER],
    OUTSIDER: READERS[OUTSIDER],
    TEAMMATE: [
        f"{TEAM}leave/",
        f"api/v1/{TEAM}conversations/",
        "api/v1/conversations/*",
        "api/v1/messages/*/ask-again/",
        "api/v1/proposals/*/review/",
        f"{GRAPH}check/",
        f"{GRAPH}test/",
        f"{GRAPH}names/",
        f"{GRAPH}formula/",
        f"{GRAPH}preview/",
        f"{GRAPH}import/",
        f"{GRAPH}fold/",
        f"api/v1/{SERVER}levels/curve/",
        f"api/v1/{SERVER}levels/imports/*/preview/",
        f"api/v1/{SERVER}sandbox/*",
    ],
    EDITOR: [
        f"{TEAM}agents/*/",
        f"{TEAM}personas/*/",
        f"{SERVER}chat/*",
        f"api/v1/{TEAM}personas/*",
        f"api/v1/{SERVER}chat/",
        f"{SERVER}documents/?*",
        f"{SERVER}held/",
        f"{SERVER}shadow/?*",
        f"{SERVER}notes/*",
        f"{SERVER}runs/",
        f"api/v1/{SERVER}levels/*",
        f"api/v1/{SERVER}commands/*",
        f"api/v1/{SERVER}reward-graph/",
        f"api/v1/{SERVER}graphs/",
        f"api/v1/{SERVER}values/*",
        f"api/v1/{SERVER}time/",
        f"api/v1/{SERVER}sandbox-setup/?*",
        f"{GRAPH}*",
        "api/v1/proposals/*/apply/",
        # The person who asked may also discard it.
        "api/v1/proposals/*/discard/",
    ],
    OWNER: [
        f"{TEAM}discord/*",
        f"{TEAM}add-sandbox/",
        f"{TEAM}teammates/*",
        f"{TEAM}invitations/*",
        f"{TEAM}model/*",
        f"{SERVER}release/",
        "me/tokens/*",
        # The person who asked may also decide.
        "api/v1/steps/*/decision/",
    ],
}
# Rules of their own, tested where they are made: only staff make teams, claiming takes Manage Server, and a host's
# memories take proof of their Discord account.
REFUSE_EVEN_THE_OWNER = [
    "teams/",
    "me/memories/",
    "me/memories/{memory_id}/",
    f"{TEAM}claim/{{server_id}}/",
    f"{TEAM}discord/token/",
    f"{TEAM}model/",
    f"{TEAM}model/list/",
    "backup-passphrase/",
]


def least(table, route):
    return next((who for who, patterns in table.items() if any(fnmatchcase(route, each) for each in patterns)), None)


def writer_of(method, route):
    """Pages change things only by POST."""
    return least(WRITERS, route) if method == "POST" or route.startswith("api/") else None


def attempt(client, method, path):
    """The response, and whether anything was written. Nothing is kept."""
    session = client.cookies.get("sessionid") and client.cookies["sessionid"].value
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = client.generic(method, path, BODY if method != "GET" else "", content_type="application/json")
        wrote = any(re.match("INSERT|UPDATE|DELETE", query["sql"]) for query in queries)
        transaction.set_rollback(True)
    if session:
        client.cookies["sessionid"] = session
    return response, wrote


def fault_in(who, method, route, response, wrote):
    status, rank = response.status_code, PEOPLE.index
    reader = least(READERS, route) or TEAMMATE
    needed = reader if method == "GET" else writer_of(method, route)
    if status == 405 or (needed and rank(who) >= rank(needed)):
        return status >= 500 or (status in (401, 403) and route not in REFUSE_EVEN_THE_OWNER)
    if who == STRANGER and reader != STRANGER:
        return status != 401 and not response.get("Location", "").startswith("/sign-in/")
    if rank(who) < rank(reader) and (who == OUTSIDER or route.startswith("me/")):
        return status != 404
    if needed:
        return status not in (403, 404)
    return None if status < 500 and not wrote else "it writes, and is not listed"


@pytest.mark.parametrize("who", PEOPLE)
def test_each_route_lets_in_exactly_those_it_should(who, things, request):
    client, faults = Client(None if who == STRANGER else request.getfixturevalue(who)), []
    for route in our_routes():
        for method in METHODS:
            path = "/" + route.format(**things)
            response, wrote = attempt(client, method, path)
            if method != "GET" and not writer_of(method, route) and wrote:
                # A page that only shows things may make a row of defaults, whatever the method.
                wrote = not attempt(client, "GET", path)[1]
            if fault_in(who, method, route, response, wrote):
                faults.append(f"{method} {route}: {response.status_code}")
            if is_page(response) and "default-src 'self'" not in response["Content-Security-Policy"]:
                faults.append(f"{route} has no content security policy")
    assert not faults, "\n".join(faults)


def test_our_objects_are_not_found_under_an_outsiders_own_team_or_server(things, outsider, world):
    theirs = outsider.teams.get()
    mixed = things | {"slug": theirs.slug, "server_id": mirror(world, add_sample_server(world, "Theirs"), theirs).pk}
    # A member id names a Discord account, which any server may give XP to.
    nested = [route for route in our_routes() if re.search(r"\{(slug|server_id)\}.*\{(?!member_id|server_id)", route)]
    assert len(nested) > 10
    found = {
        f"{method} {route}"
        for route in nested
        for method in METHODS
        if attempt(Client(outsider), method, "/" + route.format(**mixed))[0].status_code not in (404, 405)
    }
    assert found == set()


def test_no_route_takes_a_write_without_a_csrf_token(things, owner):
    client = Client(owner)
    client.handler.enforce_csrf_checks = True
    # What another site's form can send. A route that takes only JSON does not read it.
    statuses = {route: client.submit("/" + route.format(**things), field="value").status_code for route in our_routes()}
    assert {route: status for route, status in statuses.items() if status not in (403, 415)} == {WEBHOOK: 404}
    assert client.patch(f"servers/{things['server_id']}/levels/", {"enabled": True}).status_code == 403


@pytest.mark.parametrize("who", [STRANGER, OWNER])
def test_the_admin_is_for_staff_only(who, owner):
    client = Client(owner if who == OWNER else None)
    routes = [route for route in all_routes() if route.startswith("admin/") and "(" not in route]
    assert len(routes) > 100
    for route in routes:
        response = client.get("/" + re.sub(r"\{\w+\}", "1", route))
        to_sign_in = response.get("Location", "").startswith(("/sign-in/", "/admin/login/"))
        assert response.status_code == 403 or to_sign_in or route == "admin/logout/", route


@pytest.mark.parametrize("who", PEOPLE)
def test_each_websocket_is_for_the_team_only(who, site, team, request):
    assert [str(route.pattern) for route in collect("routes", "websockets")] == ["ws/teams/<slug:slug>/"]
    session = None if who == STRANGER else Client(request.getfixturevalue(who)).cookies["sessionid"].value
    if who in (STRANGER, OUTSIDER):
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            open_socket(site, session)
    else:
        with closing(open_socket(site, session)) as socket:
            assert socket.connected
