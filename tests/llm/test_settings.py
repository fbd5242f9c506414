import pytest
from django.db import connection

from memory.chat.paying import endpoint_for_server
from tests.support.endpoint import says
from tests.support.network import TEAM_URL
from tests.support.people import Client
from tomori.llm import model_client
from tomori.llm.calls import Caller, ModelError, Prompt, PromptMessage
from tomori.llm.endpoints import endpoint_for
from tomori.llm.models import PlatformEndpoint, PlatformModel, TeamEndpoint, Usage

PAGE = "/teams/lantern/model/"


@pytest.fixture(autouse=True)
def platform(settings, endpoint, network, team):
    settings.LLM_BASE_URL, settings.LLM_MODEL, settings.LLM_API_KEY = endpoint.url, "usual", "platform-key"
    endpoint.otherwise = says("Hi")
    PlatformModel.objects.bulk_create([PlatformModel(name="allowed"), PlatformModel(name="dear", allowed=False)])


def submit(client, path=PAGE, form="team", **fields):
    return client.submit(path, form=form, **{f"{form}-{name}": value for name, value in fields.items()})


@pytest.fixture
def call(team, endpoint):
    """Where a call goes now: whether to the team's host, with which key and model, and who pays."""

    def call():
        model_client.ask(
            endpoint_for(team), Prompt([PromptMessage("user", "Hi")]), Caller("assistant", team=team), seconds=20
        )
        headers, usage = endpoint.headers[-1], Usage.objects.latest("pk")
        key = headers.get("Authorization", "").removeprefix("Bearer ")
        return headers["Host"].endswith(".example"), key, endpoint.requests[-1]["model"], usage.payer

    return call


@pytest.mark.parametrize(
    ("fields", "sent"),
    [
        ({}, (False, "platform-key", "usual", "platform")),
        ({"model": "allowed"}, (False, "platform-key", "allowed", "platform")),
        ({"new_key": " ours\n"}, (False, "ours", "usual", "team")),
        ({"new_key": "ours", "model": "dear"}, (False, "ours", "dear", "team")),
        ({"base_url": TEAM_URL}, (True, "", "usual", "team")),
        ({"base_url": TEAM_URL, "new_key": "ours", "model": "any"}, (True, "ours", "any", "team")),
    ],
)
def test_a_team_brings_a_key_a_model_or_an_endpoint_each_on_its_own(api, call, fields, sent):
    assert submit(api, **fields).status_code == 302
    assert call() == sent


def test_only_models_that_staff_allow_run_on_the_platforms_key(api, call):
    assert "have not allowed dear" in submit(api, model="dear").content.decode()
    assert submit(api, f"{PAGE}list/", model="dear").json() == {"models": ["allowed", "usual"]}
    submit(api, model="allowed")
    PlatformModel.objects.update(allowed=False)
    with pytest.raises(ModelError, match="have not allowed allowed"):
        call()


@pytest.mark.parametrize(
    "url",
    [
        *("http://models.example/v1", "https://localhost/v1", "https://a.localhost./v1", "https://10.0.0.1/v1"),
        *("https://[fc00::1]/v1", "https://me:secret@models.example/v1", "https://models.example/v1?key=secret"),
        *("models.example", "ftp://models.example", "https://models.example:99999", "https://a b.example", "https://["),
    ],
)
def test_an_unsound_address_is_refused_at_its_field(api, network, url):
    assert "base_url" in submit(api, base_url=url).context["forms"]["team"].errors
    assert submit(api, f"{PAGE}list/", base_url=url).status_code == 400
    assert (TeamEndpoint.objects.count(), network.dialled) == (0, [])


@pytest.mark.parametrize(
    "url", ["https://xn--/v1", "https://a..example/v1", "https://☃\u200b.example/v1", "https://%zz/"]
)
def test_an_address_that_cannot_be_dialled_gets_a_reason(api, network, url):
    network.answers = [UnicodeError("label empty or too long")]
    response = submit(api, f"{PAGE}list/", base_url=url)
    assert (response.status_code, "address" in response.json()["detail"]) == (400, True)


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://MODELS.example:443/other", "ours"),
        ("https://other.example/v1", ""),
        ("https://models.example:8443/v1", ""),
    ],
)
def test_a_saved_key_goes_only_to_its_origin(api, call, endpoint, url, key):
    submit(api, base_url=TEAM_URL, new_key="ours")
    submit(api, f"{PAGE}list/", base_url=url)
    assert endpoint.headers[-1].get("Authorization", "").removeprefix("Bearer ") == key
    submit(api, base_url=url)
    assert call()[1] == key
    assert ("for another address" in api.get(PAGE).content.decode()) == (not key)


def test_a_teams_key_does_not_follow_the_platform_to_a_new_address(api, call, settings):
    submit(api, new_key="ours")
    settings.LLM_BASE_URL = "https://moved.example/v1"
    with pytest.raises(ModelError, match="address has changed"):
        call()
    assert ("address has changed" in api.get(PAGE).text, Usage.objects.count()) == (True, 0)
    submit(api, remove_key="on")
    assert call() == (True, "platform-key", "usual", "platform")


def test_the_platforms_own_model_can_be_forbidden(api, call, server):
    PlatformModel.objects.create(name="usual", allowed=False)
    for use in (call, lambda: endpoint_for_server(server)):
        with pytest.raises(ModelError, match="have not allowed usual"):
            use()
    submit(api, new_key="ours")
    assert call() == (False, "ours", "usual", "team")


def test_a_key_is_encrypted_and_shown_nowhere(api, owner):
    submit(api, new_key="very-secret")
    type(owner).objects.update(is_staff=True, is_superuser=True)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {TeamEndpoint._meta.db_table}")
        stored = str(cursor.fetchall())
    admin = "/admin/llm/teamendpoint/"
    pages = [api.get(PAGE), api.get(admin), api.get(f"{admin}{TeamEndpoint.objects.get().pk}/change/")]
    pages.append(submit(api, base_url="nonsense", new_key="very-secret"))
    assert {page.status_code for page in pages} == {200}
    assert "very-secret" not in stored + "".join(page.content.decode() for page in pages)


def test_only_the_owner_sets_the_teams_model_and_only_the_operator_the_platforms(api, editor, outsider, settings):
    settings.LLM_BASE_URL = ""
    for path in (PAGE, f"{PAGE}list/"):
        assert [submit(Client(user), path, base_url=TEAM_URL).status_code for user in (editor, outsider)] == [403, 404]
        assert submit(api, path, form="platform", base_url=TEAM_URL).status_code == 403
    assert (TeamEndpoint.objects.count(), PlatformEndpoint.objects.count()) == (0, 0)
