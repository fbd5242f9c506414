import itertools
import json
import time

import pytest

from assistant.loops import is_looping
from tests.support.assistant import add_card
from tests.support.endpoint import says


def so_far(operations):
    return json.dumps({"reasoning": "A plan.", "operations": operations})[:-2]


def rung(level):
    return [
        add_card(f"t{level}", "level_reached", level=level),
        add_card(f"b{level}", "is_booster", f"t{level}"),
        add_card(f"m{level}", "send_dm", f"b{level}.yes", text="Well done! " * 20),
    ]


LADDER = [rung(level) for level in range(1, 31)]


@pytest.mark.parametrize(
    "text",
    [
        so_far([each for cards in LADDER for each in cards]),
        so_far([each for cards in zip(*LADDER, strict=True) for each in cards]),
        so_far([add_card(f"x{number}", "grant_xp", f"c{number}", amount=5) for number in range(30)]),
        so_far([add_card(f"w{at + 1}", "wait", f"w{at}", duration=f"{at % 2 + 1}d") for at in range(30)]),
        '{"operations": {"op": 1}, "message": "',
        '{"operations": [1, null, [], {"ref": {}, "after": 3}, ',
        "Plain words, with {a brace",
        "",
    ],
    ids=[
        "ladder",
        "ladder by kind of card",
        "one card on many paths",
        "a long chain",
        *["odd", "odder", "prose", "empty"],
    ],
)
def test_a_long_answer_with_many_cards_alike_is_no_loop(text):
    assert not any(is_looping(text[:end]) for end in range(0, len(text) + 1, 7))


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        ('{"reasoning": "', lambda _count: "Then add a card. "),
        ('{"reasoning": "A plan.",', lambda _count: "\n" * 20),
        (
            '{"operations": [',
            lambda count: json.dumps(add_card(f"r{count}", "level_reached", level=count % 3 + 1)) + ",",
        ),
        (
            '{"operations": [',
            lambda count: json.dumps(add_card("abc"[count % 3], "grant_xp", "c1", amount=count)) + ",",
        ),
        (
            '{"operations": [',
            lambda count: json.dumps(add_card(f"r{count + 1}", "grant_xp", f"r{count}", amount=5)) + ",",
        ),
    ],
    ids=["words", "blank lines", "cards", "names", "a chain"],
)
def test_an_endless_answer_is_stopped_and_asked_again(talk, llm, start, piece):
    def endless(exchange):
        exchange.start_stream()
        exchange.chunk(content=start)
        for count in itertools.count():
            exchange.chunk(content=piece(count))
            time.sleep(0.002)

    llm.will(endless, says("Whole."))
    talk.ask()
    _question, attempt, answer = talk.finished()
    assert ("cut off" in attempt["proposal"]["problems"][0]["message"], answer["text"]) == (True, "Whole.")
