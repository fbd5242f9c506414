import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from graphs.runtime.runlog import runs_in_words
from tests.support.graphs import VETERAN, save
from tests.support.people import Client


@pytest.fixture
def log(api, server):
    save(api, server, VETERAN)
    return lambda **search: api.get(f"/servers/{server.pk}/runs/", search)


def names(response):
    return [entry.run.member_name for entry in response.context["entries"]]


def test_the_log_shows_the_condition_that_said_no(server, log, happen):
    happen("level_up", "Wren", level=25)
    told = runs_in_words(server, "Wren")
    assert "Wren reaches level 25: Level reached: 25 [c1] → Is a booster [c2] no\n  - No action was reached." in told


def test_a_member_is_found_by_id_mention_or_either_name(server, log, happen, member):
    happen("level_up", "Wren", level=25)
    happen("level_up", "Fox", level=25)
    account_id = member("Fox").id
    server.members.filter(name="Fox").update(name="Vixen", username="vixen")
    for text in ("fox", "@Vix", f" {account_id} ", f"<@{account_id}>"):
        assert names(log(member=text)) == ["Fox"], text
    assert "No trigger has fired for this member" in log(member="9" * 30).text


def test_a_name_stays_text(server, log, happen):
    server.members.filter(name="Fox").update(name="<b>Fox")
    happen("level_up", "<b>Fox", level=25)
    assert "&lt;b&gt;Fox reaches level 25" in log().text


def test_pages_cover_every_run_with_the_same_number_of_queries(log, happen):
    def queries():
        log()
        with CaptureQueriesContext(connection) as captured:
            log()
        return len(captured)

    happen("level_up", "Wren", level=25)
    few = queries()
    for _ in range(25):
        happen("level_up", "Fox", level=25)
    assert queries() == few
    assert (names(log()), names(log(before=log().context["older"]))) == (["Fox"] * 25, ["Wren"])


def test_a_teammate_may_read_it_and_an_outsider_finds_nothing(server, teammate, outsider):
    path = f"/servers/{server.pk}/runs/"
    assert (Client(teammate).get(path).status_code, Client(outsider).get(path).status_code) == (200, 404)
