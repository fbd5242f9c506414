import time
from email.utils import formatdate

import pytest

from tests.llm.scripts import sends, streams
from tests.support.endpoint import refuses, says
from tests.support.waiting import until
from tomori.llm.calls import ModelError
from tomori.llm.models import LearnedQuirks, Usage

BUSY = {"error": {"message": "Slow down"}}


def busy(status=429, retry_after=None):
    return sends(BUSY, status, **({} if retry_after is None else {"Retry-After": retry_after}))


@pytest.mark.parametrize(
    "error",
    [busy(429), busy(503), busy(429, "soon"), streams({"content": "Ha"}, {"error": {"code": 429, "message": "Busy"}})],
    ids=["429", "503", "an unreadable wait", "inside the stream"],
)
def test_a_busy_endpoint_is_asked_again_in_the_same_form(endpoint, ask, error):
    endpoint.will(error, error, says("Hi"))
    assert ask().text == "Hi"
    assert endpoint.requests == 3 * endpoint.requests[:1]
    assert not Usage.objects.get().failed
    assert not LearnedQuirks.objects.exists()


@pytest.mark.parametrize("header", [lambda: "1", lambda: formatdate(time.time() + 2.5, usegmt=True)], ids=["s", "date"])
def test_it_waits_as_long_as_it_was_asked_to_and_says_so(endpoint, ask, header):
    times, notices = [], []
    endpoint.will(
        lambda exchange: (times.append(time.monotonic()), busy(429, header())(exchange)),
        lambda exchange: (times.append(time.monotonic()), says("Hi")(exchange)),
    )
    ask(notify=notices.append)
    assert times[1] - times[0] >= 1
    assert notices[0].startswith("The endpoint is busy or limits requests (HTTP 429). Trying again in ")
    assert notices[1:] == [""]


@pytest.mark.parametrize(
    ("error", "requests", "words"),
    [
        (refuses("Wrong key", 401), 1, "Wrong key"),
        (sends({"error": {"message": "Check your plan", "code": "insufficient_quota"}}, 429), 1, "Check your plan"),
        (busy(429, 3600), 1, "Slow down It asked for a wait of 3600 s"),
        (busy(503), 5, "Slow down"),
    ],
    ids=["a wrong key", "no credit", "a wait past the run's time", "always busy"],
)
def test_it_gives_up_where_waiting_cannot_help(endpoint, ask, error, requests, words):
    endpoint.otherwise = error
    with pytest.raises(ModelError, match=words):
        ask()
    assert len(endpoint.requests) == requests


def test_the_team_sees_the_wait_and_can_stop_it(chat, model, api):
    model.will(busy(429, 200))
    chat.send()
    notice = until(lambda: chat.state()["busy"]["notice"])
    assert notice == "The endpoint is busy or limits requests (HTTP 429). Trying again in 200 s."
    assert api.post(f"conversations/{chat.id}/stop/", {}).status_code < 300
    model.will(says("Now."))
    assert chat.ask()["text"] == "Now."
