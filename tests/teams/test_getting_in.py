import pytest

from tests.support.people import Client
from tomori.accounts.linking import remember_account
from tomori.teams import recovery
from tomori.teams.forms import MAX_FAILED_SIGN_INS
from tomori.teams.links import Purpose, make_link, sign_in_link
from tomori.teams.models import FailedSignIn, User

NEW = {"new_password1": "lantern-oil-9", "new_password2": "lantern-oil-9"}


@pytest.fixture
def forgetful(owner):
    owner.set_password("forgotten-long-ago")
    owner.save()
    FailedSignIn.objects.bulk_create(FailedSignIn(username="owner") for _ in range(MAX_FAILED_SIGN_INS))
    return owner


def dashboard_link():
    return make_link(Purpose.DISCORD, account=remember_account(5, "fox"))


def test_a_sign_in_link_lifts_the_lock_and_lets_one_new_password_be_set(forgetful):
    (browser := Client()).use_link(sign_in_link(forgetful))
    assert not FailedSignIn.objects.exists()
    assert browser.submit("/me/password/", **NEW).status_code == 302
    assert Client().submit("/sign-in/", username="owner", password="lantern-oil-9").status_code == 302
    assert "old_password" in browser.get("/me/password/").text


def test_any_other_session_needs_the_old_password(forgetful, monkeypatch):
    (stale := Client()).use_link(sign_in_link(forgetful))
    assert Client(forgetful).submit("/me/password/", **NEW).status_code == 200
    monkeypatch.setattr(recovery, "RESET_SECONDS", 0)
    assert stale.submit("/me/password/", **NEW).status_code == 200


def test_a_user_made_by_mistake_gives_way_to_the_real_one(api, owner):
    visitor = Client()
    assert "Continue with a new account" in visitor.get(visitor.open_link(dashboard_link())).text
    visitor.use_link(dashboard_link())
    assert User.objects.count() == 2
    api.use_link(dashboard_link())
    assert list(User.objects.values_list("username", "discord_account")) == [("owner", 5)]


def test_a_deactivated_users_discord_account_cannot_move_to_another(api):
    Client().use_link(dashboard_link())
    User.objects.filter(discord_account=5).update(is_active=False)
    assert "linked to another user" in api.use_link(dashboard_link()).text
