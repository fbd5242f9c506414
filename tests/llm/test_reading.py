import json
import threading

import pytest

from tests.llm.scripts import SCHEMA, sends, streams
from tests.support.endpoint import says
from tomori.llm.models import Usage
from tomori.llm.responses import json_objects

END = {"finish_reason": "stop"}
ANSWER = {"message": "Done", "operations": []}


@pytest.mark.parametrize(
    "deltas",
    [
        [{"reasoning_content": "Let me "}, {"reasoning_content": "see."}, {"content": "Hi"}],
        [{"reasoning": "Let me see."}, {"content": "Hi"}],
        [{"reasoning_details": [{"type": "reasoning.text", "text": "Let me see."}]}, {"content": "Hi"}],
        [{"reasoning": "Let me see.", "reasoning_details": [{"text": "Let me see."}]}, {"content": "Hi"}],
        [{"content": "<think>Let me see.</think>\n\nHi"}],
        [{"content": "<thought>Let me see.</thought>Hi"}],
        [{"content": "<th"}, {"content": "ink>Let me see.</thi"}, {"content": "nk>Hi"}],
        [{"content": "Let me see.\n</think>\nHi"}],
        [{"content": "Let me see.</think>Hi"}],
        [{"content": "<|channel>thought\nLet me see.<channel|>Hi"}],
        [{"content": "[THINK]Let me see.[/THINK]Hi"}],
        [
            {
                "content": "<|channel|>analysis<|message|>Let me see.<|end|>"
                "<|start|>assistant<|channel|>final<|message|>Hi"
            }
        ],
        [{"content": "Hi\n<think>Let me see.</think>"}],
        [{"reasoning_content": "Let me see.", "content": "<think>Let me see.</think>Hi"}],
        [{"content": [{"thinking": [{"text": "Let me see."}]}, {"type": "text", "text": "Hi"}]}],
    ],
    ids=json.dumps,
)
def test_reasoning_is_kept_apart_from_the_answer_wherever_it_arrives(endpoint, ask, deltas):
    endpoint.will(streams(*deltas, END))
    answer = ask()
    assert (answer.text, answer.reasoning, answer.cut_off) == ("Hi", "Let me see.", False)


@pytest.mark.parametrize(
    "text",
    [
        '{"message": "Models end with </think>."}',
        "Reasoning stops at `</think>`, and the answer follows.",
        'Look for "</think>" or the bare </think> tag.',
        "<think> and </think> enclose the reasoning.",
        "It writes <think>hm</think> first.",
        "Like so:\n```\n<think>\nhm\n</think>\n```",
    ],
)
def test_an_answer_may_talk_about_the_tags(endpoint, ask, text):
    endpoint.will(says(text))
    answer = ask()
    assert (answer.text, answer.reasoning) == (text, "")


@pytest.mark.parametrize(
    ("last", "text"),
    [
        ({"message": {"content": "Prune in March."}}, "Prune in March."),
        ({"delta": {"content": "Prune in March."}}, "Prune in March."),
        ({"delta": {"content": " March."}}, "Prune in March. March."),
    ],
)
def test_a_stream_that_ends_by_repeating_itself_is_read_once(endpoint, ask, last, text):
    endpoint.will(streams({"content": "Prune in"}, {"content": " March."}, {"choices": [last | END]}))
    assert ask().text == text


@pytest.mark.parametrize(
    "first",
    [{"reasoning": "So far"}, {"content": "<think>So far"}, {"content": '```json\n{"reasoning": "So far'}],
    ids=["in its own field", "inline", "in the JSON answer"],
)
def test_reasoning_is_shown_while_it_arrives(endpoint, ask, first):
    seen = threading.Event()

    def thinks(exchange):
        streams(first)(exchange)
        exchange.chunk("stop" if seen.wait(20) else None)

    endpoint.will(thinks)
    assert not ask(schema=SCHEMA, watch=lambda reasoning: reasoning == "So far" and seen.set()).cut_off


@pytest.mark.parametrize(
    ("events", "text", "reasoning"),
    [
        ([{"content": "Half"}, {"finish_reason": "length"}], "Half", ""),
        ([{"content": "Half"}], "Half", ""),
        ([{"content": "Half"}, {"finish_reason": "content_filter"}], "Half", ""),
        ([{"reasoning": "Endless"}, {"finish_reason": "length"}], "", "Endless"),
        ([{"content": "<think>Endless"}, {"finish_reason": "length"}], "", "Endless"),
    ],
    ids=["at the cap", "stream just ends", "filtered", "reasoning took the cap", "no closing tag"],
)
def test_an_unfinished_answer_is_marked_as_cut_off(endpoint, ask, events, text, reasoning):
    endpoint.will(streams(*events))
    answer = ask()
    assert (answer.text, answer.reasoning, answer.cut_off) == (text, reasoning, True)


@pytest.mark.parametrize(
    "text",
    ["%s", "```json\n%s\n```", "Sure! Use {member} here:\n%s\nAnything else?", 'A {"draft" went wrong. %s'],
)
def test_json_is_found_in_fences_and_prose(text):
    assert [value for value, *_ in json_objects(text % json.dumps(ANSWER))] == [ANSWER]


def test_no_part_of_a_cut_off_object_is_taken_for_an_answer():
    whole = json.dumps(
        {"graph": {"cards": [{"id": "c1", "fields": {"message": "Hi"}}], "links": []}, "message": "Done"}
    )
    assert [end for end in range(len(whole)) if json_objects(whole[:end])] == []


def test_one_document_is_read_although_a_stream_was_asked_for(endpoint, ask):
    endpoint.will(sends({"choices": [{"message": {"content": "Hi", "reasoning_content": "Hm"}}]}))
    answer = ask()
    assert endpoint.requests[0]["stream"]
    assert (answer.text, answer.reasoning, answer.cut_off) == ("Hi", "Hm", False)


def test_text_that_no_database_could_store_is_replaced(endpoint, ask):
    endpoint.will(says("a\x00b\ud800c"))
    assert ask().text == "a\ufffdb\ufffdc"


THOUGHT_SILENTLY = {"prompt_tokens": 100, "completion_tokens": 1, "total_tokens": 120}
COUNTS = {"prompt_tokens": 31, "completion_tokens": 7}


@pytest.mark.parametrize(
    "events",
    [
        [{"content": "Hi"}, END, {"choices": [], "usage": COUNTS}, "data: [DONE]"],
        [{"content": "Hi"}, {"choices": [{"finish_reason": "stop"}], "x_groq": {"usage": COUNTS}}],
        [": OPENROUTER PROCESSING", {"content": "Hi"}, ": OPENROUTER PROCESSING", END | {"usage": COUNTS}],
        [{"choices": [], "prompt_filter_results": []}, {"content": "Hi"}, END | {"usage": COUNTS}],
    ],
    ids=["OpenAI", "Groq", "OpenRouter", "Azure"],
)
def test_token_counts_are_read_from_every_kind_of_stream(endpoint, ask, events):
    endpoint.will(streams(*events))
    assert ask().text == "Hi"
    assert endpoint.requests[0]["stream_options"] == {"include_usage": True}
    assert Usage.objects.values_list("input_tokens", "output_tokens", "estimated").get() == (31, 7, False)


@pytest.mark.parametrize("usage", [None, (0, 0), (-5, 3), ("many", 3), (10**12, 1)])
def test_missing_or_absurd_counts_are_estimated_and_marked(endpoint, ask, usage):
    endpoint.will(says("x" * 400, usage=usage))
    ask()
    row = Usage.objects.get()
    assert (row.output_tokens, row.estimated) == (100, True)
    assert 0 < row.input_tokens < 100


@pytest.mark.parametrize("completion", [{"completion_tokens": 7}, {}])
def test_reasoning_that_is_only_in_the_total_is_counted(endpoint, ask, completion):
    endpoint.will(streams({"content": "Hi"}, END | {"usage": {"prompt_tokens": 31, "total_tokens": 531} | completion}))
    ask()
    assert Usage.objects.values_list("input_tokens", "output_tokens").get() == (31, 500)


@pytest.mark.parametrize(
    "first",
    [
        says("Ha", reasoning_content="Hm", finish_reason="length"),
        says("", finish_reason="length"),
        streams({"content": "Ha"}, {"finish_reason": "length", "usage": THOUGHT_SILENTLY}),
    ],
    ids=["shown", "hidden", "only counted"],
)
def test_a_model_that_spends_the_cap_on_reasoning_is_given_room_to_answer(endpoint, ask, first):
    endpoint.will(first, says("Whole."))
    answer = ask(max_tokens=20)
    assert (answer.text, answer.cut_off) == ("Whole.", False)
    assert [request["max_tokens"] for request in endpoint.requests] == [20, 14_020]
    assert Usage.objects.values_list("input_tokens", "output_tokens").get() == (200, 40)


def test_an_answer_that_is_itself_too_long_is_not_asked_for_again(endpoint, ask):
    endpoint.will(says("On and on", finish_reason="length"))
    assert ask(max_tokens=20).cut_off
    assert len(endpoint.requests) == 1
