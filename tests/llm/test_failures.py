import contextlib
import gzip
import json
import socket
import threading

import pytest

from tests.llm.scripts import Endless, event, sends, streams
from tests.support.endpoint import Endpoint as ScriptedEndpoint
from tests.support.endpoint import refuses, says
from tomori.llm import model_client
from tomori.llm.calls import Endpoint, ModelError, ToolCall
from tomori.llm.models import Usage

WORDS = "The quota is spent"


def errors(words):
    return {
        "usual": sends({"error": {"message": words}}, 429),
        "a string": sends({"error": words}, 400),
        "an array": sends([{"error": {"code": 400, "message": words}}], 400),
        "top-level message": sends({"object": "error", "message": words}, 400),
        "detail": sends({"detail": words}, 403),
        "a list of details": sends({"detail": [{"loc": ["body"], "msg": words}]}, 422),
        "plain text": sends(words, 503, content_type="text/plain"),
        "a proxy's page": sends(f"<html><h1>{words}</h1></html>", 502, content_type="text/html"),
        "the upstream's words": sends({"error": {"message": "Provider failed", "metadata": {"raw": words}}}, 429),
        "inside a 200": sends({"error": {"message": words}}),
        "a string inside a 200": sends({"error": words}),
        "an array inside a 200": sends([{"error": {"message": words}}]),
        "in the stream": streams({"content": "Hal"}, {"error": {"message": words}}),
        "a string in the stream": streams({"error": words}),
        "in a choice": streams({"choices": [{"error": {"message": words}, "finish_reason": "error"}]}),
        "in a delta's choice": streams({"choices": [{"delta": {}, "error": {"message": words}}]}),
        "in a whole answer's choice": sends({"choices": [{"error": words}]}),
    }


ERRORS = errors(WORDS)


@pytest.mark.parametrize("error", ERRORS.values(), ids=ERRORS)
def test_the_endpoints_own_words_are_shown_whatever_their_shape(endpoint, ask, error):
    endpoint.otherwise = error
    with pytest.raises(ModelError, match=WORDS) as raised:
        ask()
    assert not set("{<") & set(str(raised.value))
    assert WORDS not in raised.value.cause
    assert Usage.objects.get().failed


@pytest.mark.parametrize("shape", ERRORS)
@pytest.mark.parametrize("key", ["plain-old-secret", 'odd/"key"+more'])
def test_a_key_is_masked_in_every_shape_of_error(endpoint, ask, shape, key):
    endpoint.otherwise = errors(f"Invalid key {key} given")[shape]
    with pytest.raises(ModelError, match="Invalid key •••• given") as raised:
        ask(key=key)
    assert key[:6] not in f"{raised.value} {raised.value.cause}"


def test_a_key_is_masked_in_answers_calls_live_reasoning_and_model_lists(endpoint, ask):
    key, seen, has_seen = "plain-old-secret", [], threading.Event()

    def echoes(exchange):
        streams({"reasoning": f"Sent {key[:11]}"})(exchange)
        has_seen.wait(20)
        call = {"function": {"name": key, "arguments": json.dumps({"text": key})}}
        exchange.chunk("stop", reasoning=key[11:], content=f"Use {key}.", tool_calls=[call])

    endpoint.will(echoes)
    answer = ask(key=key, watch=lambda reasoning: reasoning and (seen.append(reasoning), has_seen.set()))
    assert (answer.text, answer.reasoning, set(seen)) == ("Use ••••.", "Sent ••••", {"Sent ••••"})
    assert answer.tool_calls == [ToolCall("••••", {"text": "••••"})]
    endpoint.models = sends([f"for-{key}"])
    assert model_client.list_models(Endpoint(endpoint.url, "", "platform", key)) == ["for-••••"]


def test_a_placeholder_for_a_key_hides_no_word(endpoint, ask):
    endpoint.will(says("Run ollama serve."))
    assert ask(key="ollama").text == "Run ollama serve."


def compresses(exchange):
    exchange.send_response(200)
    exchange.send_header("Content-Encoding", "gzip")
    exchange.end_headers()
    exchange.wfile.write(gzip.compress(b" " * 10**7))


def breaks_off(exchange):
    exchange.send_response(200)
    exchange.send_header("Content-Length", "500")
    exchange.end_headers()
    exchange.wfile.write(b'{"choices"')


NOT_ANSWERS = {
    "a web page": (sends("<!doctype html><p>Welcome", content_type="text/html"), "usually ends in /v1"),
    "other JSON": (sends({"status": "ok"}), "usually ends in /v1"),
    "broken JSON": (sends('{"choices": ['), "not valid JSON"),
    "deep JSON": (sends("[" * 100_000), "not valid JSON"),
    "a broken event": (streams("data: {oops"), "not valid JSON"),
    "an empty stream": (streams(), "without an answer"),
    "an empty refusal": (sends("", 500), "HTTP 500.*no explanation"),
    "a dropped connection": (lambda exchange: None, "connection .* failed"),
    "half a body": (breaks_off, "connection .* failed"),
    "a compressed body": (compresses, "compressed"),
}


@pytest.mark.parametrize(("step", "cause"), NOT_ANSWERS.values(), ids=NOT_ANSWERS)
def test_what_is_not_an_answer_gets_its_cause_and_costs_nothing(endpoint, ask, step, cause):
    endpoint.otherwise = step
    with pytest.raises(ModelError, match=cause):
        ask()
    assert Usage.objects.values_list("input_tokens", "failed").get() == (0, True)


def test_an_endpoint_that_is_not_running_says_what_to_check(endpoint, ask):
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        endpoint.url = f"http://127.0.0.1:{never_listening.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match="that it is running"):
            ask()


def test_an_error_that_echoes_the_key_is_masked_and_a_long_one_is_cut(endpoint, ask):
    endpoint.will(refuses("Incorrect key: plain-old-secret. " + "More. " * 5000, 401))
    with pytest.raises(ModelError, match="Incorrect key: ••••") as raised:
        ask(key="plain-old-secret")
    assert len(str(raised.value)) < 700


def test_a_redirect_is_never_followed(endpoint, ask):
    with contextlib.closing(ScriptedEndpoint()) as elsewhere:
        endpoint.models = endpoint.otherwise = sends("", 307, Location=f"{elsewhere.url}/chat/completions")
        with pytest.raises(ModelError, match="redirect"):
            ask()
        with pytest.raises(ModelError, match="redirect"):
            model_client.list_models(Endpoint(endpoint.url, "", "platform"))
        assert elsewhere.headers == []


@pytest.mark.parametrize("key", ["", "our-key"])
def test_nothing_from_the_environment_reaches_the_endpoint(endpoint, ask, monkeypatch, key):
    with contextlib.closing(ScriptedEndpoint()) as elsewhere:
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "leaked")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer leaked\nX-Other: leaked\nAccept: leaked")
        for name in ("OPENAI_BASE_URL", "http_proxy", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        endpoint.will(says("Hi"))
        ask(key=key)
        model_client.list_models(Endpoint(endpoint.url, "", "platform", key))
        assert elsewhere.headers == []
    assert [headers["Authorization"] for headers in endpoint.headers] == [f"Bearer {key}" if key else None] * 2
    assert "leaked" not in "".join(map(str, endpoint.headers))


@pytest.mark.parametrize(
    ("piece", "content_type", "costs"),
    [
        (b"", "", False),
        (b" ", "application/json", False),
        (b": keep-alive\n\n", "text/event-stream", False),
        (event(b"and "), "text/event-stream", True),
    ],
    ids=["hangs", "trickles", "only keeps alive", "never ends"],
)
def test_an_endpoint_is_hung_up_on_at_the_deadline(endpoint, ask, piece, content_type, costs):
    endpoint.will(endless := Endless(piece, pause=0.02, content_type=content_type))
    with pytest.raises(model_client.TimedOut):
        ask(seconds=1.5)
    assert endless.hung_up.wait(20)
    row = Usage.objects.get()
    assert (row.failed, row.estimated, row.output_tokens > 0) == (True, costs, costs)


def test_stopping_hangs_up_on_the_endpoint(endpoint, ask):
    def stop(_reasoning):
        if endpoint.requests:
            raise InterruptedError

    endpoint.will(endless := Endless(b""))
    with pytest.raises(InterruptedError):
        ask(watch=stop)
    assert endless.hung_up.wait(20)


def test_nothing_is_sent_once_the_time_is_up(endpoint, ask):
    with pytest.raises(model_client.TimedOut):
        ask(seconds=0)
    assert endpoint.requests == []


@pytest.mark.parametrize(
    ("piece", "options"),
    [
        (event(b"x" * 5000), {}),
        (b"x" * 5000, {}),
        (b" " * 5000, {"content_type": "application/json"}),
        (b"x" * 5000, {"status": 500}),
    ],
    ids=["events", "one line", "a document", "an error"],
)
def test_an_answer_past_four_megabytes_is_refused(endpoint, ask, piece, options):
    endpoint.will(endless := Endless(piece, **options))
    with pytest.raises(ModelError, match="limit of 4 MB"):
        ask()
    assert endless.hung_up.wait(20)


def test_an_answer_just_under_the_limit_is_read(endpoint, ask):
    endpoint.will(says("x" * (size := 4 * 2**20 - 1000)))
    assert len(ask().text) == size


@pytest.mark.parametrize(
    "listed",
    [
        {"data": [{"id": "b"}, {"id": "a"}]},
        [{"id": "a"}, {"id": "b"}],
        ["a", "b", "a"],
        {"models": [{"name": "models/a"}, {"name": "models/b"}]},
        {"data": [{"id": "a"}, None, 7, {"id": ["x"]}, {"id": "x" * 500}, {"id": "b"}]},
    ],
    ids=["usual", "a bare array", "bare names", "prefixed", "with junk"],
)
def test_models_are_listed_from_every_shape(endpoint, listed):
    endpoint.models = sends(listed)
    assert model_client.list_models(Endpoint(endpoint.url, "", "platform")) == ["a", "b"]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (sends({"data": None}), "listed no models"),
        (sends("7"), "listed no models"),
        (sends("<html>", content_type="text/html"), "web page"),
        (sends({"error": "Unexpected endpoint"}), "Unexpected endpoint"),
        (refuses("Wrong key", 401), "Wrong key"),
        (Endless(b" " * 5000), "limit of 4 MB"),
        (Endless(b""), "did not list its models in time"),
    ],
)
def test_an_empty_model_list_comes_with_its_reason(endpoint, monkeypatch, step, reason):
    if "in time" in reason:
        monkeypatch.setattr(model_client, "LIST_SECONDS", 0.3)
    endpoint.models = step
    with pytest.raises(ModelError, match=reason):
        model_client.list_models(Endpoint(endpoint.url, "", "platform"))
