from django.contrib import admin
from django.core import checks
from django.urls import reverse
from django.utils import timezone

from tests.support.people import Client
from tomori.installation.passphrase import has_passphrase
from tomori.teams.links import operator_link
from tomori.teams.models import ApiToken, OneTimeLink, User

PASSWORD = {"password1": "lantern-oil-9", "password2": "lantern-oil-9"}
PASSPHRASE = dict.fromkeys(["passphrase", "repeated"], "four unrelated words here")


def invite(api, team):
    return api.post(f"/teams/{team.slug}/teammates/").context["new_link"]


def test_the_first_link_makes_the_operator_once(db):
    link = operator_link()
    Client().use_link(link, username="first", team_name="Lantern", **PASSWORD, **PASSPHRASE)
    Client().use_link(link, username="second", team_name="Lantern", **PASSWORD, **PASSPHRASE)
    operator = User.objects.get()
    assert (operator.username, operator.is_superuser, operator.teams.get().owner) == ("first", True, operator)
    assert has_passphrase()
    assert not operator_link()


def test_an_invitation_is_used_up_by_a_post_and_not_by_a_look(api, team):
    link = invite(api, team)
    assert "Join Lantern" in (visitor := Client()).get(visitor.open_link(link)).text
    Client().use_link(link, username="new", **PASSWORD)
    Client().use_link(link, username="late", **PASSWORD)
    assert sorted(team.members.values_list("username", flat=True)) == ["new", "owner"]


def test_a_links_secret_is_in_no_address_that_a_proxy_sees(api, team):
    link, visitor = invite(api, team), Client()
    path, _, secret = link.partition("#")
    opened = visitor.open_link(link)
    assert (len(secret), secret in path + opened) == (43, False)
    # What a log holds lets nobody else in.
    assert Client().submit(opened, username="reader", **PASSWORD).status_code == 410
    assert Client().get(f"/join/link/{secret}/").url == f"/join/link/#{secret}"


def test_an_expired_invitation_lets_nobody_in(api, team):
    link = invite(api, team)
    OneTimeLink.objects.update(expires_at=timezone.now())
    assert Client().use_link(link, username="new", **PASSWORD).status_code >= 400
    assert team.members.count() == 1


def test_only_the_owner_grants_edit_rights(api, team, server, teammate):
    rights, levels = f"/teams/{team.slug}/teammates/{teammate.pk}/rights/", f"servers/{server.pk}/levels/"
    assert Client(teammate).submit(rights, servers=server.pk).status_code == 403
    assert Client(teammate).patch(levels, {"enabled": True}).status_code == 403
    api.submit(rights, servers=server.pk)
    assert Client(teammate).patch(levels, {"enabled": True}).status_code == 200


def test_only_staff_create_teams_unless_the_operator_opens_that_up(teammate, settings):
    assert Client(teammate).submit("/teams/", name="Mine").status_code == 403
    settings.ANYONE_CREATES_TEAMS = True
    assert Client(teammate).submit("/teams/", name="Mine").url == "/teams/mine/"


def test_a_token_works_until_revoked_and_is_stored_hashed(api, server):
    secret = api.submit("/me/", name="script").context["new_token"]
    script, token = {"Authorization": f"Token {secret}"}, ApiToken.objects.get()
    assert Client().get("servers/", headers=script).json()[0]["id"] == str(server.pk)
    assert secret not in str(vars(token))
    api.post(f"/me/tokens/{token.pk}/revoke/")
    assert Client().get("servers/", headers=script).status_code == 401


def test_guessing_passwords_is_throttled(owner):
    owner.set_password("right-password")
    owner.save()
    assert Client().submit("/sign-in/", username="owner", password="right-password").status_code == 302
    for _ in range(10):
        Client().submit("/sign-in/", username="owner", password="wrong")
    assert "Too many" in Client().submit("/sign-in/", username="owner", password="right-password").text


def test_every_model_can_be_searched_in_the_admin(staff, server):
    client = Client(staff)
    from django.apps import apps

    from tests.support.packages import OUR_PACKAGES

    admin.autodiscover()
    assert checks.run_checks(tags=[checks.Tags.admin]) == []
    ours = [model for model in apps.get_models() if model.__module__.split(".")[0] in OUR_PACKAGES]
    assert [model for model in ours if not admin.site.is_registered(model)] == []
    for model in ours:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert client.get(reverse(f"{name}_changelist") + "?q=a").status_code == 200, model
        if row := model.objects.first():
            assert client.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200, model
