"""Signing in with Discord, against its OAuth2 endpoints on loopback."""

from base64 import b64encode
from urllib.parse import parse_qsl, urlsplit

import pytest
from aiohttp import web
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter

from tests.support.people import Client, mirror, person_id
from tomori.accounts.models import HostAccount
from tomori.sandbox.server import Sandbox
from tomori.teams.models import User

CALLBACK = "/discord/login/callback/"


class OAuth:
    """A code works once, and only with the application's secret and the address that it was issued for."""

    def __init__(self, world):
        self.world, self.codes, self.tokens, self.faults = world, {}, {}, {}

    @web.middleware
    async def serve(self, request, handler):
        if fault := self.faults.get(request.path):
            return fault
        if request.path == "/api/oauth2/token":
            form = await request.post()
            basic = request.headers.get("Authorization") == f"Basic {b64encode(b'42:hush').decode()}"
            if not basic and (form.get("client_id"), form.get("client_secret")) != ("42", "hush"):
                return web.json_response({"error": "invalid_client"}, status=401)
            account, redirect = self.codes.pop(form["code"], (None, None))
            if form["grant_type"] != "authorization_code" or form["redirect_uri"] != redirect:
                return web.json_response({"error": "invalid_grant"}, status=400)
            self.tokens[token := f"token{len(self.tokens)}"] = account
            return web.json_response({"access_token": token, "token_type": "Bearer", "expires_in": 604800})
        return web.json_response(self.world.user(self.tokens[request.headers["Authorization"].split()[1]]))

    def authorize(self, browser, account_id, **form):
        """Returns the query with which Discord sends the browser back."""
        asked = dict(parse_qsl(urlsplit(browser.submit("/discord/login/", **form)["Location"]).query))
        assert (asked["client_id"], asked["scope"], asked["response_type"]) == ("42", "identify", "code")
        self.codes[code := self.world.new_id()] = account_id, asked["redirect_uri"]
        return {"code": code, "state": asked["state"]}


@pytest.fixture
def oauth(db, world, guild, settings, monkeypatch):
    settings.DISCORD_CLIENT_ID, settings.DISCORD_CLIENT_SECRET = "42", "hush"
    application = {"APPS": [{"client_id": "42", "secret": "hush"}]}
    settings.SOCIALACCOUNT_PROVIDERS = {"discord": settings.SOCIALACCOUNT_PROVIDERS["discord"] | application}
    oauth = OAuth(world)
    with Sandbox(world, middlewares=[oauth.serve]) as sandbox:
        for name in ("access_token_url", "authorize_url", "profile_url"):
            monkeypatch.setattr(
                DiscordOAuth2Adapter, name, sandbox.url + urlsplit(getattr(DiscordOAuth2Adapter, name)).path
            )
        yield oauth


def signed_in_as(browser):
    return User.objects.filter(pk=browser.session.get("_auth_user_id", 0)).first()


def test_a_visitor_becomes_one_user_with_no_team_however_often_they_sign_in(oauth, guild):
    for browser in (Client(), Client()):
        response = browser.get(CALLBACK, oauth.authorize(browser, person_id(guild, "Fox"), next="/me/"))
        assert (response["Location"], signed_in_as(browser)) == ("/me/", User.objects.get())
    assert HostAccount.objects.get(user=User.objects.get()).pk == int(person_id(guild, "Fox"))
    assert not User.objects.get().teams.exists()


def test_someone_who_is_signed_in_links_their_account_and_can_claim_their_server(oauth, world, guild, team, api):
    server = mirror(world, guild)
    api.get(CALLBACK, oauth.authorize(api, person_id(guild, "Otter")))
    api.post(f"/teams/{team.slug}/claim/{server.pk}/")
    assert list(team.servers.all()) == [server]


def test_an_account_that_another_user_has_linked_is_refused(oauth, guild, api, teammate):
    HostAccount.objects.create(pk=person_id(guild, "Fox"), user=teammate)
    response = api.get(CALLBACK, oauth.authorize(api, person_id(guild, "Fox")), follow=True)
    assert "linked to another user" in response.text
    assert HostAccount.objects.get().user == teammate


def test_a_deactivated_user_is_not_signed_in(oauth, guild, teammate):
    HostAccount.objects.create(pk=person_id(guild, "Fox"), user=teammate)
    User.objects.filter(pk=teammate.pk).update(is_active=False)
    browser = Client()
    assert "deactivated" in browser.get(CALLBACK, oauth.authorize(browser, person_id(guild, "Fox")), follow=True).text
    assert signed_in_as(browser) is None


@pytest.mark.parametrize(
    "fault", ["cancelled", "another browser", "used code", "token outage", "profile outage", "profile rate limit"]
)
def test_a_sign_in_that_discord_does_not_confirm_says_so(oauth, guild, fault):
    browser = Client()
    query = oauth.authorize(Client() if fault == "another browser" else browser, person_id(guild, "Fox"))
    if fault == "cancelled":
        query = {"error": "access_denied", "state": query["state"]}
    elif fault == "used code":
        oauth.codes.clear()
    oauth.faults = {
        "token outage": {"/api/oauth2/token": web.Response(status=503, text="upstream connect error")},
        "profile outage": {"/api/users/@me": web.Response(status=503, text="upstream connect error")},
        "profile rate limit": {"/api/users/@me": web.json_response({"retry_after": 3, "global": False}, status=429)},
    }.get(fault, {})
    assert "Discord did not confirm who you are" in browser.get(CALLBACK, query, follow=True).text
    assert not User.objects.exists()
