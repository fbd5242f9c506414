import json

import jsonschema
import pytest

from tests.llm.scripts import REPORT, SCHEMA, WHY, refusing, sends, streams
from tests.support.endpoint import calls, says
from tomori.llm.calls import ToolCall, Turn
from tomori.llm.models import LearnedQuirks

TOOLS = [WHY, REPORT]
WHY_ANA = ToolCall("why", {"member": "Ana"})
WRITTEN = {"name": "why", "arguments": {"member": "Ana"}}


def fits(request, answer):
    return jsonschema.Draft202012Validator(request["response_format"]["json_schema"]["schema"]).is_valid(answer)


def delta(name=None, arguments=None, **more):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **more}]}


def test_one_schema_holds_both_the_answer_and_the_tools(endpoint, ask):
    endpoint.will(says(json.dumps({"message": "One moment.", "tool_call": WRITTEN})))
    answer = ask(schema=SCHEMA, tools=TOOLS)
    assert (json.loads(answer.text), answer.tool_calls) == ({"message": "One moment."}, [WHY_ANA])

    [request] = endpoint.requests
    assert "tools" not in request
    assert "why(member: string): Why a member got no reward." in request["messages"][0]["content"]
    assert fits(request, {"message": "Hi"})
    assert fits(request, {"message": "", "tool_call": WRITTEN})
    assert not fits(request, {"message": "", "tool_call": {"name": "why", "arguments": {}}})
    assert not fits(request, {"message": "", "tool_call": {"name": "invented", "arguments": {}}})


@pytest.mark.parametrize("nothing", [{}, {"tool_call": None}, {"tool_call": {}}, {"tool_call": {"name": ""}}])
def test_an_answer_that_calls_nothing_is_left_whole(endpoint, ask, nothing):
    endpoint.will(says(text := json.dumps({"message": "Hi", "operations": [WRITTEN], **nothing})))
    answer = ask(schema=SCHEMA, tools=TOOLS)
    assert (answer.text, answer.tool_calls) == (text, [])


def test_tools_are_offered_natively_where_the_schema_is_refused(endpoint, ask):
    endpoint.otherwise = refusing(
        lambda body: "response_format" in body, "response_format is unavailable", otherwise=calls("why", member="Ana")
    )
    assert ask(schema=SCHEMA, tools=TOOLS).tool_calls == [WHY_ANA]
    assert [tool["function"]["parameters"]["type"] for tool in endpoint.requests[-1]["tools"]] == ["object", "object"]


@pytest.mark.parametrize("schema", [None, SCHEMA])
@pytest.mark.parametrize(
    ("error", "status"),
    [
        ("registry.ollama.ai/library/gemma3 does not support tools", 400),
        ('"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set', 400),
        ("No endpoints found that support tool use", 404),
        ("tools param requires --jinja flag", 500),
    ],
)
def test_free_choice_falls_back_to_json_where_tools_are_refused(endpoint, ask, error, status, schema):
    otherwise = refusing(
        lambda body: "response_format" in body, "No response_format", otherwise=says(json.dumps({"tool_call": WRITTEN}))
    )
    endpoint.otherwise = refusing(lambda body: "tools" in body, error, status=status, otherwise=otherwise)
    answer = ask(schema=schema, tools=TOOLS)
    assert (answer.text, answer.tool_calls) == ("", [WHY_ANA])
    assert "report(): The last seven days." in endpoint.prompt()


def test_a_model_learns_of_the_tools_even_if_its_endpoint_drops_them_silently(endpoint, ask):
    endpoint.will(says("Hi"))
    ask(tools=TOOLS)
    assert endpoint.tools() == ["why", "report"]
    assert "why(member: string)" in endpoint.prompt()


@pytest.mark.parametrize(
    "written",
    [
        json.dumps({"tool_call": WRITTEN}),
        f"<tool_call>\n{json.dumps(WRITTEN)}\n</tool_call>",
        f"```json\n{json.dumps(WRITTEN)}\n```",
        '{"tool": "why", "arguments": {"member": "Ana"}}',
        '{"name": "why", "parameters": {"member": "Ana"}}',
        json.dumps({"name": "why", "arguments": '{"member": "Ana"}'}),
    ],
)
def test_a_call_written_as_text_is_a_call_and_leaves_the_text(endpoint, ask, written):
    endpoint.will(says(f"Let me look.\n{written}"))
    answer = ask(tools=TOOLS)
    assert (answer.text, answer.tool_calls) == ("Let me look.", [WHY_ANA])


@pytest.mark.parametrize(
    "deltas",
    [
        [delta("why", '{"mem', index=0), delta("report", "", index=1), delta(None, 'ber": "Ana"}', index=0)],
        [delta("why", '{"member":'), delta(None, '"Ana"}'), delta("report", "{}")],
        [delta("why", {"member": "Ana"}, index=0, id="a"), delta("report", {}, index=0, id="b")],
    ],
    ids=["interleaved", "no index", "one index for all"],
)
def test_streamed_calls_are_put_together_even_when_the_turn_says_stop(endpoint, ask, deltas):
    endpoint.will(streams(*deltas, {"finish_reason": "stop"}))
    assert ask(tools=TOOLS).tool_calls == [WHY_ANA, ToolCall("report", {})]


@pytest.mark.parametrize(("arguments", "finish_reason"), [('{"member": "An', "tool_calls"), ("", "length")])
def test_the_arguments_of_a_cut_off_call_are_never_repaired(endpoint, ask, arguments, finish_reason):
    endpoint.will(streams(delta("why", arguments, index=0), {"finish_reason": finish_reason}))
    assert ask(tools=TOOLS).tool_calls == [ToolCall("why", None)]


@pytest.mark.parametrize(
    ("refused", "error", "settled_on"),
    [
        (dict, {"error": "Invalid tool_choice type: 'object'. Supported: none, auto, required"}, "required"),
        (dict | str, "Thinking mode does not support this tool_choice", None),
    ],
    ids=["LM Studio", "DeepSeek"],
)
def test_a_forced_tool_steps_down_from_its_name(endpoint, ask, refused, error, settled_on):
    endpoint.otherwise = refusing(
        lambda body: isinstance(body.get("tool_choice"), refused), error, otherwise=calls("why", member="Ana")
    )
    assert ask(tools=[WHY], forced_tool="why").tool_calls == [WHY_ANA]
    assert endpoint.requests[0]["tool_choice"] == {"type": "function", "function": {"name": "why"}}
    assert endpoint.requests[-1].get("tool_choice") == settled_on
    assert ("Call why now." in endpoint.prompt()) == (settled_on is None)


def test_without_native_tools_the_schema_itself_forces_the_call(endpoint, ask):
    endpoint.otherwise = refusing(lambda body: "tools" in body, "This model does not support tools")
    ask(schema=SCHEMA, tools=TOOLS, forced_tool="why")
    request = endpoint.requests[-1]
    assert fits(request, {"message": "", "tool_call": WRITTEN})
    assert not fits(request, {"message": ""})
    assert not fits(request, {"message": "", "tool_call": {"name": "report", "arguments": {}}})


def test_reasoning_is_turned_off_for_a_model_that_takes_no_tools_with_it(endpoint, ask):
    endpoint.otherwise = refusing(
        lambda body: "tools" in body and body.get("reasoning_effort") != "none",
        "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions.",
    )
    ask(tools=TOOLS)
    ask()
    assert [("tools" in body, body.get("reasoning_effort")) for body in endpoint.requests[1:]] == [
        (True, "none"),
        (False, None),
    ]


def test_a_models_slip_is_tried_again_and_not_held_against_the_endpoint(endpoint, ask):
    slip = {"message": "Failed to call a function.", "code": "tool_use_failed", "failed_generation": "<function=why>"}
    endpoint.will(sends({"error": slip}, 400), says(json.dumps(WRITTEN)))
    assert ask(tools=TOOLS).tool_calls == [WHY_ANA]
    assert not LearnedQuirks.objects.exists()


def test_a_request_after_a_call_has_no_field_that_a_provider_could_miss_or_refuse(endpoint, ask):
    """DeepSeek and Gemini want their own fields back on a tool-call turn, and Groq refuses them, so none is sent."""
    signed = delta("why", '{"member": "Ana"}', extra_content={"google": {"thought_signature": "abc"}})
    endpoint.will(says(reasoning_content="Hm", **signed), says("She is not a booster."))
    question = Turn("user", "Why not Ana?")
    [call] = ask(question, tools=TOOLS).tool_calls
    ask(question, Turn("assistant", json.dumps(vars(call))), Turn("user", "Result: not a booster"), tools=TOOLS)
    sent = endpoint.requests[1]["messages"]
    assert [(each["role"], *each) for each in sent] == [
        (role, "role", "content") for role in ("system", "user", "assistant", "user")
    ]
