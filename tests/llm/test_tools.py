import json

import jsonschema
import pytest

from tests.llm.scripts import REPORT, SCHEMA, WHY, refusing, sends, streams
from tests.support.endpoint import calls, says
from tomori.llm.calls import PromptMessage, Tool, ToolCall
from tomori.llm.models import LearnedQuirks

TOOLS = [WHY, REPORT]
WHY_ANA = ToolCall("why", {"member": "Ana"})
WRITTEN = {"name": "why", "arguments": {"member": "Ana"}}


def fits(request, answer):
    schema = jsonschema.Draft202012Validator(request["response_format"]["json_schema"]["schema"])
    return schema.is_valid({"reasoning": None, "tool_call": None} | answer)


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
        json.dumps([{"type": "function", "function": WRITTEN}]),
        f"<tool_call>\n{json.dumps(WRITTEN)}",
        f"```xml\n<tool_call>{json.dumps(WRITTEN)}</tool_call>\n```",
        "<tool_call>\n<function=why>\n<parameter=member>\nAna\n</parameter>\n</function>\n</tool_call>",
        '<function=why>{"member": "Ana"}</function>',
        '<invoke name="why">\n<parameter name="member">Ana</parameter>\n</invoke>',
        '<minimax:tool_call><invoke name="why"><parameter name="member">Ana</parameter></invoke></minimax:tool_call>',
        '<｜DSML｜function_calls><｜DSML｜invoke name="why"><｜DSML｜parameter name="member" string="true">Ana'
        "</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜function_calls>",
        "<tool_call>why\n<arg_key>member</arg_key>\n<arg_value>Ana</arg_value>\n</tool_call>",
        '<|tool_call>call:why{member:<|"|>Ana<|"|>}<tool_call|>',
        '<|tool_calls_section_begin|><|tool_call_begin|>functions.why:0<|tool_call_argument_begin|>{"member": "Ana"}'
        "<|tool_call_end|><|tool_calls_section_end|>",
        '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>why\n```json\n{"member": "Ana"}\n```'
        "<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
        '<|start|>assistant<|channel|>commentary to=functions.why <|constrain|>json<|message|>{"member":"Ana"}<|call|>',
        '[TOOL_CALLS]why[ARGS]{"member": "Ana"}',
        f"[TOOL_CALLS] {json.dumps([WRITTEN])}",
        f"<|python_tag|>{json.dumps(WRITTEN)}<|eom_id|>",
        '[why(member="Ana")]',
        "```tool_code\nwhy(member='Ana')\n```",
    ],
)
def test_a_call_written_as_text_is_a_call_and_leaves_the_text(endpoint, ask, written):
    endpoint.will(says(f"Let me look.\n{written}"))
    answer = ask(tools=TOOLS)
    assert (answer.text, answer.tool_calls) == ("Let me look.", [WHY_ANA])


SHOWN = json.dumps(WRITTEN)
ANA = '{"member": "Ana"}'


@pytest.mark.parametrize(
    "text",
    [
        'Send this:\n```json\n{"name": "book_table", "arguments": {"guests": 4}}\n```',
        'It takes {"name": "book_table", "arguments": {"guests": 4}} as its body.',
        f"For example:\n```json\n{SHOWN}\n```",
        f"First this:\n```json\n{SHOWN}\n```\nThen the tool answers.",
        f"Write `{SHOWN}` on one line.",
        'Qwen writes `<function=why>{"member": "Ana"}</function>`, inside `<tool_call>` tags.',
        "The <tool_call> tag opens a call, and </tool_call> closes it.",
        '{"name": "why", "description": "A tool.", "parameters": {}}',
        json.dumps({"message": "Write <function=why><parameter=member>Ana</parameter></function>"}),
        "print(end='')",
    ],
)
def test_text_that_only_shows_a_call_stays_as_it_is(endpoint, ask, text):
    endpoint.will(says(text))
    answer = ask(tools=TOOLS)
    assert (answer.text, answer.tool_calls) == (text, [])


def test_several_written_calls_keep_their_order_their_types_and_the_words_between(endpoint, ask):
    count = Tool("count", "Counts.", {"type": "object", "properties": {"to": {"type": "integer"}, "of": {}}})
    counting = '<invoke name="count"><parameter name="to">3</parameter><parameter name="of">7</parameter></invoke>'
    endpoint.will(says(f"One. <function_calls>{counting}</function_calls>Two. [TOOL_CALLS][{SHOWN}, {SHOWN}]"))
    answer = ask(tools=[WHY, count])
    assert (answer.text, answer.tool_calls) == ("One. Two.", [ToolCall("count", {"to": 3, "of": "7"}), *2 * [WHY_ANA]])


@pytest.mark.parametrize(
    ("written", "tools", "expected"),
    [
        ('<tool_call>{"name": "why", "arguments": {"member": </tool_call>', TOOLS, [ToolCall("why", None)]),
        ('<tool_call>{"name": "invented", "arguments": {}}</tool_call>', TOOLS, [ToolCall("invented", {})]),
        (f"<tool_call>{SHOWN}</tool_call>", [], []),
    ],
    ids=["broken", "unknown", "none offered"],
)
def test_the_markup_of_a_call_that_cannot_run_is_not_part_of_the_answer(endpoint, ask, written, tools, expected):
    endpoint.will(says(f"Done. {written}"))
    answer = ask(tools=tools)
    assert (answer.text, answer.tool_calls) == ("Done.", expected)


@pytest.mark.parametrize("pieces", [["{}", ANA], [ANA, "{}"], [ANA[:5], ANA[5:], ANA]])
def test_arguments_that_are_sent_empty_or_twice_are_read_once(endpoint, ask, pieces):
    endpoint.will(streams(*(delta("why", piece, index=0) for piece in pieces), {"finish_reason": "tool_calls"}))
    assert ask(tools=TOOLS).tool_calls == [WHY_ANA]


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
    question = PromptMessage("user", "Why not Ana?")
    [call] = ask(question, tools=TOOLS).tool_calls
    ask(
        question,
        PromptMessage("assistant", json.dumps(vars(call))),
        PromptMessage("user", "Result: not a booster"),
        tools=TOOLS,
    )
    sent = endpoint.requests[1]["messages"]
    assert [(each["role"], *each) for each in sent] == [
        (role, "role", "content") for role in ("system", "user", "assistant", "user")
    ]
