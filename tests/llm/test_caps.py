import pytest
from django.core.cache import cache

from tests.support.endpoint import refuses, says
from tests.support.people import Client
from tomori.llm import model_client
from tomori.llm.calls import Caller, Endpoint, ModelError, Prompt, PromptMessage
from tomori.llm.models import CreditCap, PlatformModel, Usage

OWN_KEY = "a-key-of-their-own"


@pytest.fixture
def capped(llm, team):
    """The first answer passes the cap."""
    cache.clear()
    llm.otherwise = says("Hi")
    PlatformModel.objects.create(name="scripted", input_price=10_000)
    CreditCap.objects.create(team=team, monthly_credits=1)

    def ask(payer="platform", key="", model="scripted"):
        endpoint = Endpoint(llm.url, model, payer, key)
        return model_client.ask(endpoint, Prompt([PromptMessage("user", "Hi")]), Caller("chat", team=team), seconds=20)

    return ask


def test_a_capped_team_cannot_use_a_model_with_no_price(capped, llm):
    PlatformModel.objects.all().delete()
    with pytest.raises(ModelError, match="scripted has no price"):
        capped()
    assert llm.requests == []


def test_staff_are_told_of_the_missing_price_as_they_set_a_cap(llm, team, staff):
    page = Client(staff).post(
        "/admin/llm/creditcap/add/", {"team": team.pk, "monthly_credits": 1}, "multipart", follow=True
    )
    assert "scripted has no price" in page.text


@pytest.mark.parametrize("payer", ["team", "host"])
def test_any_key_at_an_endpoint_that_takes_any_key_is_counted_and_capped(capped, payer):
    with pytest.raises(ModelError, match="not allowed"):
        capped(payer, OWN_KEY, model="dearer")
    capped(payer, OWN_KEY)
    assert Usage.objects.values_list("payer", "credits").get() == ("platform", 1)
    with pytest.raises(ModelError, match=r"cap of 1 credits.*takes any key"):
        capped(payer, OWN_KEY)


@pytest.mark.parametrize("refusal", [refuses("No", 401), refuses("API key not valid", 400)])
def test_a_key_that_the_endpoint_really_checks_lifts_the_cap(capped, llm, settings, refusal):
    settings.LLM_API_KEY = "the-platforms-key"
    valid = {f"Bearer {key}" for key in (OWN_KEY, settings.LLM_API_KEY)}
    llm.otherwise = lambda exchange: (says("Hi") if exchange.headers["Authorization"] in valid else refusal)(exchange)
    capped(key=settings.LLM_API_KEY)
    assert [capped("team", OWN_KEY).text for _ in range(2)] == ["Hi", "Hi"]
    assert (len(llm.requests), Usage.objects.filter(payer="team", credits=0).count()) == (4, 2)
    with pytest.raises(ModelError, match="cap of 1"):
        capped("team", settings.LLM_API_KEY)
