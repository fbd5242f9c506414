import itertools
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.llm.scripts import SCHEMA, WHY, refusing
from tests.support.endpoint import refuses, says
from tomori.llm.calls import ModelError, Turn
from tomori.llm.models import LearnedQuirks, Usage


def format_of(body):
    return body.get("response_format", {}).get("type")


def roles_of(body):
    return [message["role"] for message in body["messages"]]


def test_the_first_request_takes_the_strongest_form_and_no_temperature(endpoint, ask):
    endpoint.will(says("{}"))
    ask(schema=SCHEMA)
    assert endpoint.requests[0].keys() == {"model", "messages", "stream", "stream_options", "response_format"}
    assert endpoint.requests[0]["response_format"]["json_schema"]["schema"] == SCHEMA


GEMINI_REFUSAL = [{"error": {"code": 400, "message": "Request contains an invalid argument."}}]
REFUSALS = {
    "schema": (lambda body: format_of(body) == "json_schema", "This response_format type is unavailable now", 400),
    "schema, vaguely": (lambda body: format_of(body) == "json_schema", GEMINI_REFUSAL, 400),
    "any format": (format_of, {"error": "'response_format.type' must be 'text'"}, 400),
    "stream options": (lambda body: "stream_options" in body, {"detail": [{"loc": ["stream_options"]}]}, 422),
    "streaming": (lambda body: "stream" in body, "Your organization must be verified to stream this model.", 400),
    "max_tokens": (lambda body: "max_tokens" in body, "Unsupported parameter: 'max_tokens'.", 400),
    "any cap": (lambda body: body.keys() & {"max_tokens", "max_completion_tokens"}, "max_tokens is too large", 400),
    "system role": (lambda body: "system" in roles_of(body), "System role not supported", 400),
    "inside a 200": (format_of, "json_schema is not supported by this provider", 200),
}


@pytest.mark.parametrize(("dislikes", "error", "status"), REFUSALS.values(), ids=REFUSALS)
def test_a_refused_form_is_stepped_down_from_once_and_remembered(endpoint, ask, dislikes, error, status):
    endpoint.otherwise = refusing(dislikes, error, status=status)
    assert ask(schema=SCHEMA, max_tokens=500).text == "Fine."
    assert "Be brief." in endpoint.prompt()
    assert list(Usage.objects.values_list("input_tokens", "failed")) == [(100, False)]

    asked = len(endpoint.requests)
    ask(schema=SCHEMA, max_tokens=500)
    assert endpoint.requests[asked:] == [endpoint.requests[asked - 1]]


def test_stepping_down_gives_up_only_what_was_refused(endpoint, ask):
    endpoint.will(refuses("Unsupported parameter: 'max_tokens'."), refuses("json_schema is unavailable"), says("{}"))
    ask(schema=SCHEMA, max_tokens=500)
    last = endpoint.requests[-1]
    assert (format_of(last), last["max_completion_tokens"], last["stream"]) == ("json_object", 500, True)


def test_what_was_learned_holds_for_one_model_and_for_a_week(endpoint, ask):
    endpoint.will(refuses("json_schema is unavailable"), says("{}"), says("{}"), says("{}"))
    ask(schema=SCHEMA)
    ask(schema=SCHEMA, model="other")
    LearnedQuirks.objects.update(learned_at=timezone.now() - timedelta(days=8))
    ask(schema=SCHEMA)
    assert list(map(format_of, endpoint.requests)) == ["json_schema", "json_object", "json_schema", "json_schema"]


@pytest.mark.parametrize(
    ("message", "status"),
    [("Invalid key for this schema", 401), ("Slow down on tools", 429), ("max_tokens exceeds the context length", 400)],
)
def test_a_refusal_that_is_not_about_the_form_is_not_tried_again(endpoint, ask, message, status):
    endpoint.otherwise = refuses(message, status)
    with pytest.raises(ModelError, match=message):
        ask(schema=SCHEMA, tools=[WHY], max_tokens=500)
    assert len(endpoint.requests) == 1


def test_an_endpoint_that_refuses_every_form_is_left_and_teaches_nothing(endpoint, ask):
    endpoint.otherwise = refuses("Bad request")
    with pytest.raises(ModelError, match="Bad request"):
        ask(schema=SCHEMA, tools=[WHY])
    assert 1 < len(endpoint.requests) <= 5
    assert not LearnedQuirks.objects.exists()


def test_roles_alternate_whatever_the_order_of_the_turns(endpoint, ask):
    endpoint.otherwise = says("Fine.")
    for roles in itertools.product(["system", "user", "assistant"], repeat=3):
        ask(*(Turn(role, f"turn {number}") for number, role in enumerate([*roles, "user"])))
        spoken = roles_of(endpoint.requests[-1])["system" in roles :]
        assert spoken == ["user", "assistant"] * (len(spoken) // 2) + ["user"]
        assert all(f"turn {number}" in endpoint.prompt() for number in range(4))
