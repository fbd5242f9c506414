import csv
import io
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from tests.support.endpoint import proposes, says
from tests.support.people import Client, person_id
from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.llm import model_client
from tomori.llm.calls import Caller, Endpoint, ModelError, Prompt, PromptMessage
from tomori.llm.jobs import fail_abandoned_calls
from tomori.llm.models import CreditCap, PlatformModel, Usage
from tomori.llm.usage import Meter


@pytest.fixture
def priced(db, endpoint):
    """Each scripted answer is 100 tokens in and 20 out, and so costs 0.3 credits."""
    endpoint.otherwise = says("Hi")
    PlatformModel.objects.create(name="scripted", input_price=1000, output_price=10_000)


@pytest.fixture
def used(team):
    def add(at=None, **fields):
        usual = {"team": team, "feature": "assistant", "model": "m", "payer": "platform", "input_tokens": 10}
        row = Usage.objects.create(**usual | fields)
        Usage.objects.filter(pk=row.pk).update(at=at or row.at)

    return add


def tokens_by(slices):
    return {each["label"]: each["tokens"] for each in slices if each["calls"]}


def exported(api):
    return list(csv.DictReader(io.StringIO(api.get("teams/lantern/usage/export/").content.decode("utf-8-sig"))))


def test_a_call_costs_the_price_of_its_time(ask, priced, team):
    ask(team=team)
    PlatformModel.objects.update(input_price=0)
    ask(team=team)
    ask(team=team, model="unpriced")
    assert [row.credits for row in Usage.objects.order_by("pk")] == [Decimal("0.3"), Decimal("0.2"), 0]


@pytest.mark.parametrize("payer", ["team", "host"])
def test_an_own_key_costs_no_credits_and_meets_no_cap(endpoint, priced, team, payer):
    CreditCap.objects.create(team=team, monthly_credits=0)
    own = Endpoint(endpoint.url, "scripted", payer, "own-key")
    model_client.ask(own, Prompt([PromptMessage("user", "Hi")]), Caller("chat", team=team), seconds=20)
    assert Usage.objects.values_list("input_tokens", "credits", "payer").get() == (100, 0, payer)


def test_the_cap_counts_this_team_and_this_month_and_stops_calls_before_they_are_sent(
    ask, endpoint, priced, team, outsider, used
):
    CreditCap.objects.create(team=team, monthly_credits=Decimal("0.6"))
    used(timezone.now() - timedelta(days=32), credits=99)
    used(team=outsider.teams.get(), credits=99)
    ask(team=team)
    ask(team=team)
    with pytest.raises(ModelError, match=r"cap of 0\.6 credits for this month"):
        ask(team=team)
    assert len(endpoint.requests) == 2


def test_every_attempt_is_recorded_and_outlives_its_conversation(chat, model, priced, api, owner, server):
    model.will(proposes([{"op": "remove_card", "card": "c9"}]), proposes())
    chat.ask()
    api.post("teams/lantern/conversations/", {})
    assert api.delete(f"conversations/{chat.id}/").status_code == 204
    assert list(Usage.objects.values_list("user", "server", "feature", "credits")) == 2 * [
        (owner.pk, server.pk, "assistant", Decimal("0.3"))
    ]


def test_a_month_is_summed_by_day_model_person_and_feature(api, used, owner, outsider, server, guild):
    first, last = datetime(2024, 2, 1, tzinfo=UTC), datetime(2024, 2, 29, 23, 59, 59, tzinfo=UTC)
    chat = {"feature": "chat", "model": "small"}
    used(first, user=owner, output_tokens=5, credits=Decimal("1.5"))
    used(first, user=owner, estimated=True, failed=True)
    used(last, server=server, account_id=person_id(guild, "Fox"), **chat)
    used(last, account_id=person_id(guild, "Fox"), **chat)
    used(last, account_id=person_id(guild, "Wren"), **chat)
    used(last, server=server, account_id=77, **chat)
    used(last + timedelta(seconds=1))
    used(first, team=outsider.teams.get())

    month = api.get("teams/lantern/usage/?month=2024-02").json()
    assert [month[name] for name in ("calls", "tokens", "credits", "estimated_calls", "failed_calls")] == [
        6,
        65,
        1.5,
        1,
        1,
    ]
    assert len(month["by_day"]) == 29
    assert tokens_by(month["by_day"]) == {"2024-02-01": 25, "2024-02-29": 40}
    assert tokens_by(month["by_model"]) == {"m": 25, "small": 40}
    assert tokens_by(month["by_feature"]) == {"Assistant": 25, "Discord chat": 40}
    assert tokens_by(month["by_person"]) == {"owner": 25, "fox": 10, "Direct messages": 20, "77": 10}


def test_many_people_fit_in_one_chart_and_a_few_queries(api, used, server, django_assert_max_num_queries):
    for number in range(1, 41):
        used(server=server, account_id=number, input_tokens=number)
    with django_assert_max_num_queries(10):
        people = api.get("teams/lantern/usage/").json()["by_person"]
    assert (len(people), people[0]["label"], people[-1]["label"]) == (12, "40", "All others")
    assert sum(each["tokens"] for each in people) == sum(range(41))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1"])
def test_no_exported_cell_starts_a_formula(api, used, owner, server, text):
    type(owner).objects.update(first_name=text)
    type(server).objects.update(name=text)
    used(user=owner, server=server, model=text)
    [row] = exported(api)
    assert [row["person"], row["server"], row["model"]] == [f"'{text.strip()}"] * 3


def test_the_export_has_a_row_for_each_call(api, used, owner):
    used(user=owner, model='a,"b";é', output_tokens=3, credits=Decimal("0.0000005"), estimated=True)
    used(failed=True)
    first, second = exported(api)
    assert (first["model"], first["output_tokens"], first["estimated"]) == ('a,"b";é', "3", "True")
    assert (first["credits"], second["credits"], second["failed"]) == ("0.0000005", "0", "True")


@pytest.mark.parametrize("path", ["/teams/lantern/usage/", "teams/lantern/usage/", "teams/lantern/usage/export/"])
def test_every_teammate_sees_usage_and_nobody_else(teammate, outsider, path):
    assert [Client(user).get(path).status_code for user in (teammate, outsider)] == [200, 404]


@pytest.mark.parametrize(("month", "status"), [("July", 400), ("2024-13", 400), ("0001-01", 200), ("9999-12", 200)])
def test_any_month_is_answered_or_refused(api, team, month, status):
    assert api.get(f"teams/lantern/usage/?month={month}").status_code == status


def test_erasing_an_account_takes_its_name_off_the_bill_and_leaves_the_cost(used):
    used(account_id=77, credits=2)
    assert len(export_account(77)["model_calls"]) == 1
    erase_account(77)
    assert Usage.objects.values_list("account_id", "credits").get() == (None, 2)


def test_a_call_whose_process_died_is_marked_as_failed_after_its_deadline(priced, team):
    for seconds in (-1, 60):
        Meter(Endpoint("", "scripted", "platform"), Caller("assistant", team=team), seconds).note_progress((100, 20))
    fail_abandoned_calls()
    cost = Decimal("0.3")
    assert list(Usage.objects.order_by("pk").values_list("failed", "credits")) == [(True, cost), (False, cost)]
