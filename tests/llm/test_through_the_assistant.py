"""Whatever an endpoint does, the person sees a proposal or a reason, and the team is free again."""

import itertools
import json

import pytest

from tests.llm.scripts import Endless, event, refusing, sends, streams
from tests.support.endpoint import calls, proposes, says
from tests.support.graphs import VETERAN_OPERATIONS

ANSWER = json.dumps({"message": "Here.", "operations": VETERAN_OPERATIONS})
WRONG_PATH = sends({"error": "Unexpected endpoint or method. Returning 200 anyway"})


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (WRONG_PATH, "Unexpected endpoint or method"),
        (sends([{"error": {"message": "Missing a thought_signature"}}], 400), "Missing a thought_signature"),
        (Endless(b""), "did not finish in time"),
        (Endless(event(b"and "), pause=0.02), "did not finish in time"),
        # As reasoning, since text that repeats itself may be stopped before the limit.
        (Endless(event(b"x" * 5000).replace(b"content", b"reasoning")), "limit of 4 MB"),
        (calls("explain"), "did not finish within 12 steps"),
    ],
    ids=["wrong path", "array", "hangs", "never ends", "floods", "loops"],
)
def test_a_failure_is_told_and_the_next_question_is_answered(chat, model, settings, step, reason):
    usual, model.otherwise = settings.RUN_SECONDS, step
    settings.RUN_SECONDS = 1 if "in time" in reason else usual
    assert reason in chat.ask()["text"]

    settings.RUN_SECONDS = usual
    model.otherwise = refusing(
        lambda body: any(one["role"] == other["role"] for one, other in itertools.pairwise(body["messages"])),
        "Conversation roles must alternate",
        otherwise=proposes(message="Back again."),
    )
    assert chat.ask()["text"] == "Back again."


def test_stepping_down_uses_none_of_the_three_attempts(chat, model):
    invalid = proposes([{"op": "remove_card", "card": "c9"}])
    answers = iter([invalid, invalid, says(ANSWER)])
    plain = refusing(
        lambda body: "tools" in body, {"error": "No tools here"}, otherwise=lambda each: next(answers)(each)
    )
    model.otherwise = refusing(lambda body: "response_format" in body, {"error": "No response_format"}, otherwise=plain)
    assert chat.review(chat.ask())["can_apply"]
    assert len(model.requests) > 3


def test_reasoning_with_only_a_closing_tag_is_folded_away_and_the_json_after_it_is_a_proposal(chat, model):
    model.will(says(f'They want {{"level": 25}}.\n</think>\n```json\n{ANSWER}\n```'))
    answer = chat.ask()
    assert (answer["text"], answer["reasoning"]) == ("Here.", 'They want {"level": 25}.')
    assert len(chat.review(answer)["added"]) == 3


def test_an_answer_that_was_cut_off_is_not_repaired_into_a_proposal(chat, model):
    whole = json.dumps({"graph": {"cards": [], "links": []}, "message": "Cleared."})
    model.otherwise = streams({"content": whole[:-5]}, {"finish_reason": "stop"})
    answer = chat.ask()
    assert [problem["code"] for problem in answer["proposal"]["problems"]] == ["unreadable"]
    assert not chat.review(answer)["can_apply"]
