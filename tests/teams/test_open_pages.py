from contextlib import closing

import pytest
import websocket
from django.contrib.sessions.models import Session
from django.utils import timezone

from tests.support.deployment import events, open_socket
from tests.support.people import Client
from tomori.core.push import announce
from tomori.teams import open_pages
from tomori.teams.models import User


def session_of(user):
    return Client(user).cookies["sessionid"].value


@pytest.fixture
def socket(site, teammate):
    with closing(open_socket(site, session_of(teammate))) as socket:
        yield socket


def test_a_page_hears_its_own_team_only(socket, team, outsider):
    announce(outsider.teams.get().pk, "theirs")
    announce(team.pk, "ours")
    assert next(event for event in events(socket) if event["topic"] != "ping") == {"topic": "ours"}


def test_a_page_of_another_origin_is_refused(site, teammate):
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        open_socket(site, session_of(teammate), origin="http://127.0.0.1:1")


def test_a_removed_teammate_receives_nothing_more(socket, api, team, teammate):
    api.submit(f"/teams/lantern/teammates/{teammate.pk}/remove/")
    announce(team.pk, "conversation")
    assert [event for event in events(socket) if event["topic"] != "ping"] == []


def test_a_user_whom_staff_deactivate_is_cut_off(socket, teammate):
    User.objects.filter(pk=teammate.pk).update(is_active=False)
    assert [event for event in events(socket) if event["topic"] != "ping"] == []


def test_an_idle_page_is_pinged_and_in_the_end_asked_to_reconnect(socket, monkeypatch):
    monkeypatch.setattr(open_pages, "PING_SECONDS", 0)
    assert next(events(socket)) == {"topic": "ping"}
    monkeypatch.setattr(open_pages, "MAX_OPEN_SECONDS", 0)
    assert socket.recv_data()[1] == open_pages.RECONNECT.to_bytes(2)


def test_a_page_whose_socket_went_silent_reconnects_and_catches_up(page_of, owner, api, server):
    page, sockets = page_of(owner, "/me/", timezone_id="UTC"), []
    # The clock belongs to the profile, which the option above keeps from later tests.
    page.clock.install()
    # The first socket is a black hole, as after a laptop's sleep.
    page.route_web_socket("**/ws/**", lambda route: (sockets and route.connect_to_server(), sockets.append(route)))
    page.goto(f"/servers/{server.pk}/rewards/")
    page.get_by_role("button", name="Assistant", exact=True).click()
    page.get_by_label("Message to the assistant").wait_for()
    path = f"servers/{server.pk}/reward-graph/"
    cards = [{"id": "c1", "type": "level_reached", "fields": {"level": 7}}]
    api.put(path, {"version": 0, "graph": {"format": 1, "kind": "reward", "cards": cards, "links": []}})
    page.clock.run_for(60_000)
    page.get_by_text("Version 1 is live").wait_for()
    assert len(sockets) >= 2


@pytest.mark.parametrize("end", ["sign out", "new password", "session over"])
def test_a_page_whose_sign_in_has_ended_is_cut_off(site, teammate, end):
    client = Client(teammate)
    with closing(open_socket(site, client.cookies["sessionid"].value)) as socket:
        if end == "sign out":
            client.logout()
        elif end == "new password":
            User.objects.filter(pk=teammate.pk).update(password="another")
        else:
            Session.objects.update(expire_date=timezone.now())
        assert [event for event in events(socket) if event["topic"] != "ping"] == []
