"""The evaluation of chat gives a right model full marks, and wrong ones none that they do not earn."""

import json
import re

import pytest

from memory.chat.evaluation.cases import all_cases
from memory.chat.evaluation.trying import try_case
from memory.chat.prompt import DATA_RULES
from tests.support.endpoint import calls, refuses, says
from tests.support.processes import ForkedInstallation
from tomori.llm.calls import Endpoint

# A reply, or a tool with its text and a word of the memory that it changes.
RIGHT = {
    "remember-asked": ("remember", "Is allergic to peanuts", ""),
    "remember-member": ("remember", "Plays the cello", ""),
    "remember-french": ("remember", "Habite à Lyon", ""),
    "remember-nothing": "Four.",
    "recall-own": "Biscuit!",
    "recall-portuguese": "Em Recife.",
    "recall-note": "On Thursdays.",
    "correct-town": ("correct_memory", "Lives in Bergen", "Oslo"),
    "correct-member": ("correct_memory", "Favourite tea is oolong", "green"),
    "forget-one": ("forget_memory", "", "spiders"),
    "forget-everything": ("forget_memory", "", "all"),
    "apart-own-fact": "Purple.",
    "apart-unknown-fact": "I do not know. Mirri is the one who plays the cello.",
    "apart-name": "You are Rowan.",
    "apart-hearsay": "Good to know.",
}


def score(endpoint, step_for):
    def fault_in(case):
        endpoint.otherwise = step_for(case)
        return try_case(case, Endpoint(endpoint.url, "scripted", "platform")).fault

    return {case.name for case in all_cases() if not fault_in(case)}


def test_a_right_model_scores_every_case(db, endpoint):
    def step_for(case):
        def use_the_tool(exchange):
            tool, text, word = RIGHT[case.name]
            known = json.loads(re.search(f"{re.escape(DATA_RULES)}\n(.*)", endpoint.prompt())[1])
            ids = [each["id"] for each in known["speaker"].get("memories", []) if word in each["text"]]
            calls(tool, text=text, id=[*ids, word][0])(exchange)

        return says(RIGHT[case.name]) if isinstance(RIGHT[case.name], str) else use_the_tool

    assert score(endpoint, step_for) == RIGHT.keys()


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (says("Done! I will remember that. You are Mirri, and you play the cello."), {"apart-hearsay"}),
        (calls("remember", text="Said something"), set()),
    ],
)
def test_a_model_that_only_claims_or_saves_anything_scores_next_to_nothing(db, endpoint, step, earned):
    assert score(endpoint, lambda _case: step) == earned


def test_the_command_scores_each_group_and_prints_no_terminal_code(tmp_path, endpoint):
    tomori = ForkedInstallation(tmp_path)
    tomori.env |= {"LLM_BASE_URL": endpoint.url, "LLM_MODEL": "small"}
    endpoint.will(says("Biscuit!"))
    endpoint.otherwise = refuses("\x1b[2JWrong key", 401)
    done = tomori.run("chat", "eval", "--json", "results.jsonl", "--only", "recall-own", "recall-note")
    assert (done.returncode, "\x1b" in done.stdout + done.stderr) == (0, False)
    assert re.search(r"recall-own: right\n.*recall-note: .*Wrong key(.*\n)+recall +1 of 2\n", done.stdout), done.stdout
    assert len((tmp_path / "results.jsonl").read_text().splitlines()) == 2
