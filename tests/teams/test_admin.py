import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission

from tests.support.people import Client, mirror
from tomori.sandbox.sample import add_sample_server
from tomori.teams.models import Team, User


@pytest.fixture
def helper(db):
    return User.objects.create_user("helper", is_staff=True)


def test_staff_run_the_platform_but_cannot_make_themselves_the_operator(helper):
    browser = Client(helper)
    assert "Credit caps" in browser.get("/admin/").text
    added = browser.submit("/admin/llm/platformmodel/add/", name="m", input_price=1, output_price=2)
    assert added.status_code == 302
    for path in (f"teams/user/{helper.pk}/change/", f"teams/user/{helper.pk}/password/", "auth/group/add/"):
        assert browser.submit(f"/admin/{path}", username="helper", is_superuser="on").status_code == 403


def test_staff_with_particular_permissions_have_only_those(helper):
    helper.user_permissions.add(Permission.objects.get(codename="view_usage"))
    assert [Client(helper).get(f"/admin/llm/{name}/").status_code for name in ("usage", "creditcap")] == [200, 403]


def test_an_owners_membership_goes_only_with_its_team(staff, team, owner):
    browser, membership = Client(staff), team.memberships.get()
    browser.submit(f"/admin/teams/membership/{membership.pk}/delete/", post="yes")
    browser.submit("/admin/teams/membership/", action="delete_selected", _selected_action=membership.pk, post="yes")
    inline = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1, "0-id": membership.pk, "0-team": team.pk, "0-DELETE": "on"}
    fields = {f"memberships-{name}": value for name, value in inline.items()}
    page = browser.submit(f"/admin/teams/team/{team.pk}/change/", name="L", slug="l", owner=owner.pk, **fields)
    assert ("A team needs its owner" in page.text, team.memberships.get()) == (True, membership)
    browser.submit(f"/admin/teams/team/{team.pk}/delete/", post="yes")
    assert not Team.objects.exists()


def test_a_membership_is_offered_only_its_teams_servers(staff, server, team, teammate, outsider, world):
    mirror(world, add_sample_server(world, "Their Hall"), outsider.teams.get())
    for path in (f"membership/{teammate.memberships.get().pk}", f"team/{team.pk}"):
        page = Client(staff).get(f"/admin/teams/{path}/change/").text
        assert ("Lantern Hall" in page, "Their Hall" in page) == (True, False)


def test_no_rows_primary_key_can_be_edited(staff, rf):
    (request := rf.get("/")).user = staff
    editable = [
        model
        for model, model_admin in admin.site._registry.items()
        if model_admin.has_change_permission(request)
        and model._meta.pk.name in model_admin.get_form(request, model(), change=True).base_fields
    ]
    assert editable == []
