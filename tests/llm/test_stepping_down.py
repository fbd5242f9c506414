import itertools
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.llm.scripts import SCHEMA, WHY, refusing, sends, streams
from tests.support.endpoint import refuses, says
from tests.support.waiting import until
from tomori.llm.calls import ModelError, PromptMessage
from tomori.llm.models import LearnedQuirks, Usage


def format_of(body):
    return body.get("response_format", {}).get("type")


def roles_of(body):
    return [message["role"] for message in body["messages"]]


def test_the_first_request_takes_the_strongest_form_and_no_temperature(endpoint, ask):
    endpoint.will(says("{}"))
    ask(schema=SCHEMA)
    assert endpoint.requests[0].keys() == {"model", "messages", "stream", "stream_options", "response_format"}
    assert endpoint.requests[0]["response_format"]["json_schema"]["strict"] is True


GEMINI_REFUSAL = [{"error": {"code": 400, "message": "Request contains an invalid argument."}}]
REFUSALS = {
    "schema": (lambda body: format_of(body) == "json_schema", "This response_format type is unavailable now", 400),
    "strict": (lambda body: '"strict"' in json.dumps(body), "Unknown parameter: 'json_schema.strict'.", 400),
    "any format": (format_of, {"error": "'response_format.type' must be 'text'"}, 400),
    "stream options": (lambda body: "stream_options" in body, {"detail": [{"loc": ["stream_options"]}]}, 422),
    "streaming": (lambda body: "stream" in body, "Your organization must be verified to stream this model.", 400),
    "max_tokens": (lambda body: "max_tokens" in body, "Unsupported parameter: 'max_tokens'.", 400),
    "any cap": (lambda body: body.keys() & {"max_tokens", "max_completion_tokens"}, "max_tokens is not allowed", 400),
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


PASSING = {
    "a refusal that names nothing": sends(GEMINI_REFUSAL, 400),
    "an upstream's broken stream": streams({"error": {"message": "Upstream error: the stream ended unexpectedly"}}),
    "an upstream's outage": streams({"error": {"code": 502, "message": "The stream is unavailable"}}),
    "reasoning took the cap": refuses("Could not finish the message because max_tokens or output limit was reached."),
    "a cap above the model's": refuses("max_tokens is too large: this model supports at most 400."),
    "one schema too complex": refuses("The specified schema produces a constraint that has too many states."),
    "one schema not valid": refuses("Invalid schema for response_format 'answer': 'minimum' is not permitted."),
    "a fault in the server": refuses("The grammar is not supported right now", 500),
    "the request, quoted": sends({"detail": [{"msg": "Invalid request", "input": {"stream_options": {}}}]}, 422),
}


@pytest.mark.parametrize("error", PASSING.values(), ids=PASSING)
def test_a_passing_error_is_got_past_and_teaches_nothing(endpoint, ask, error):
    endpoint.will(error, says("Fine."), says("Fine."))
    assert ask(schema=SCHEMA, max_tokens=500).text == "Fine."
    ask(schema=SCHEMA, max_tokens=500)
    assert endpoint.requests[2] == endpoint.requests[0]


def test_what_one_key_was_refused_is_still_asked_with_another(endpoint, ask):
    endpoint.will(refuses("Your organization must be verified to stream this model."), *3 * [says("Fine.")])
    for key in ("first-team", "second-team", "first-team"):
        ask(key=key)
    assert ["stream" in request for request in endpoint.requests] == [True, False, True, False]
    assert "first-team" not in str(list(LearnedQuirks.objects.values()))


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ({"message": "The model `tool-use-8b` does not exist", "code": "model_not_found"}, 404),
        ({"message": 'model "tool-use-8b" not found, try pulling it first', "type": "api_error"}, 404),
        ({"message": "Bad request: tool-use-8b is not a valid model ID", "code": 400}, 400),
        ({"message": "Invalid request: unknown model", "type": "invalid_request_error"}, 400),
        ({"message": "models/tool-use-8b is not found, or is not supported for streamGenerateContent"}, 404),
    ],
)
def test_an_unknown_model_is_tried_once(endpoint, ask, error, status):
    endpoint.otherwise = sends({"error": error}, status)
    with pytest.raises(ModelError) as raised:
        ask(model="tool-use-8b", schema=SCHEMA, tools=[WHY])
    assert (len(endpoint.requests), raised.value.cause) == (1, "The endpoint does not know this model.")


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
    [
        ("Invalid key for this schema", 401),
        ("No credit for tools", 402),
        ("max_tokens exceeds the context length", 400),
    ],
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
        ask(*(PromptMessage(role, f"turn {number}") for number, role in enumerate([*roles, "user"])))
        spoken = roles_of(endpoint.requests[-1])["system" in roles :]
        assert spoken == ["user", "assistant"] * (len(spoken) // 2) + ["user"]
        assert all(f"turn {number}" in endpoint.prompt() for number in range(4))


@pytest.mark.parametrize(
    ("engine", "reasoning", "temperature"),
    [("b9222-1a2b3c4", "", 0.2), ("b9222-1a2b3c4", "Hm", None), ("fp_44709d6fcb", "", None)],
    ids=["llama.cpp", "a reasoning model on it", "hosted"],
)
def test_only_a_local_model_that_does_not_reason_gets_a_temperature(endpoint, ask, engine, reasoning, temperature):
    choice = {"message": {"content": "{}", "reasoning": reasoning}}
    endpoint.otherwise = sends({"system_fingerprint": engine, "choices": [choice]})
    for schema in (SCHEMA, SCHEMA, None):
        ask(schema=schema)
    assert [request.get("temperature") for request in endpoint.requests] == [None, temperature, None]


@pytest.mark.parametrize(
    ("start", "temperatures"),
    [('{"a', [None, 0.2]), ('<think>Hm</think>{"a', [None])],
    ids=["answering", "reasoning"],
)
def test_a_local_models_first_answer_is_begun_again_with_the_temperature(endpoint, ask, start, temperatures):
    ticks = []

    def begins_slowly(exchange):
        exchange.start_stream()
        event = {"system_fingerprint": "b9222-1a2b3c4", "choices": [{"delta": {"content": start}}]}
        exchange.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
        until(lambda: "Hm" in ticks or len(endpoint.requests) > 1)
        exchange.chunk("stop", content='": 1}')

    endpoint.will(begins_slowly, says('{"a": 1}'))
    assert ask(schema=SCHEMA, watch=ticks.append).text == '{"a": 1}'
    assert [request.get("temperature") for request in endpoint.requests] == temperatures
