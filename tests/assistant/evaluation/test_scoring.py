import pytest

from assistant.evaluation.cases import GROUPS, Edit, all_cases, named_graph
from assistant.evaluation.scoring import difference
from assistant.evaluation.stage import open_graph
from assistant.evaluation.trying import try_case
from assistant.models import Run
from graphs.editor.transfer import with_names
from graphs.engine.cleaning import clean_graph
from graphs.engine.validation import find_problems
from graphs.runtime.versions import scope_of
from tests.support.endpoint import calls, proposes, refuses, says
from tomori.llm.calls import Endpoint

CASES = {case.name: case for case in all_cases()}
OTHER = {"Regular": "Veteran", "general": "levels"}


@pytest.fixture
def score(db, endpoint):
    def score(name, *steps):
        endpoint.will(*steps)
        return try_case(CASES[name], Endpoint(endpoint.url, "scripted", "platform"))

    return score


def edit(**parts):
    return proposes(Edit(**parts).operations())


def slips(graph):
    """The graph with one small mistake: a number off by one, another role or channel, a port swapped or a link lost."""
    for place, link in enumerate(graph.links):
        before, after = graph.links[:place], graph.links[place + 1 :]
        yield graph.model_copy(update={"links": before + after})
        if link.port != "next":
            swapped = link.model_copy(update={"port": "no" if link.port == "yes" else "yes"})
            yield graph.model_copy(update={"links": (*before, swapped, *after)})
    for card in graph.cards:
        for name, value in card.fields.items():
            if isinstance(value, int):
                wrong = not value if isinstance(value, bool) else value + 1
            elif name in ("role", "channel"):
                wrong = OTHER.get(value.lstrip("@#"), "Regular" if name == "role" else "general")
            elif name in ("duration", "period", "at_least"):
                wrong = f"{int(value[:-1]) + 1}{value[-1]}"
            else:
                continue
            changed = card.model_copy(update={"fields": card.fields | {name: wrong}})
            yield graph.model_copy(update={"cards": tuple(changed if each is card else each for each in graph.cards)})


def test_the_requests_cover_every_group_in_three_languages():
    assert len(CASES) == len(all_cases()) >= 40
    assert {(case.group, case.language) for case in CASES.values()} == {
        (group, language) for group in GROUPS for language in ("en", "pt", "fr")
    }


@pytest.mark.parametrize(
    "case", [case for case in CASES.values() if case.right and not case.events], ids=lambda case: case.name
)
def test_each_right_answer_is_valid_and_no_slip_in_it_goes_unnoticed(team, case):
    scope = scope_of(open_graph(case, team))
    for right in case.right_graphs(scope):
        assert find_problems(right, scope) == []
        assert difference(right, right, scope) == ""
        assert difference(right, named_graph(case.start, scope), scope)
        named = with_names(right, scope)
        for slip in slips(named) if len(right.cards) < 10 or case.name == "copiar-tudo" else ():
            slip = clean_graph(type(slip).model_validate(slip.as_json()), scope)
            assert difference(right, slip, scope), slip


LEVEL, BOOSTER, VETERAN = ["level_reached", {"level": 25}], ["is_booster", {}], ["give_role", {"role": "Veteran"}]


def announces(text):
    add = {"x": ["level_up", {"every": 10}], "y": ["send_message", {"channel": "levels", "text": text}]}
    return edit(add=add, connect=["x next y"])


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (
            "veteran-for-boosters",
            edit(
                add={
                    "r": VETERAN,
                    "b": BOOSTER,
                    "u": ["level_up", {}],
                    "l": ["compare", {"value": "level", "test": "=", "to": "25"}],
                },
                connect=["u next b yes l yes r"],
            ),
        ),
        ("every-tenth-level", announces("Level {level} for {member}, hooray!")),
        (
            "wordle-moins-de-quatre",
            edit(
                add={
                    "w": ["wordle_solved", {"max_guesses": 3}],
                    "g": ["give_role", {"role": "Wordle Wizard"}],
                    "p": ["wait", {"duration": "24h"}],
                    "t": ["remove_role", {"role": "Wordle Wizard"}],
                },
                connect=["w next g next p next t"],
            ),
        ),
        ("pile-ou-face", proposes(CASES["pile-ou-face"].also_right.operations())),
        ("daily-xp", proposes(CASES["daily-xp"].right.operations())),
        ("one-more-action", edit(add={"d": ["send_dm", {"text": "Well done"}]}, connect=["c1 next d"])),
        ("which-role", proposes(message="Which role, and at what level?")),
    ],
)
def test_another_way_to_the_same_behaviour_is_right(score, name, answer):
    assert score(name, answer).fault == ""


@pytest.mark.parametrize(
    ("name", "answer", "fault"),
    [
        ("veteran-for-boosters", edit(add={"l": LEVEL, "r": VETERAN}, connect=["l next r"]), "wanted nothing"),
        (
            "veteran-for-boosters",
            edit(
                add={"l": LEVEL, "b": BOOSTER, "r": VETERAN, "x": ["grant_xp", {"amount": 1}]},
                connect=["l next b yes r next x"],
            ),
            "gets 1 XP",
        ),
        ("every-tenth-level", announces("{member} reached level 10"), "level 20"),
        ("every-tenth-level", announces("{name} reached level {level}"), "wanted"),
        ("raise-the-level", edit(change={"c1": {"level": 30}}), "level 5"),
        ("raise-the-level", edit(change={"c4": {"level": 30}, "c13": {"text": "Hi"}}), "joins"),
        ("raise-the-level", proposes(message="Done! Anything else?"), "proposed nothing"),
        ("which-role", edit(add={"l": LEVEL, "r": VETERAN}, connect=["l next r"]), "had to ask"),
        ("which-role", says("Done."), "asked nothing"),
        ("which-role", refuses("Is your key right?", 401), "HTTP 401"),
    ],
)
def test_a_subtly_wrong_answer_is_wrong_and_the_reason_is_given(score, name, answer, fault):
    assert fault in score(name, answer).fault


def test_attempts_and_tokens_are_counted_and_nothing_stays(score):
    invalid = edit(remove=["c99"])
    second = score("raise-the-level", invalid, edit(change={"c4": {"level": 30}}))
    assert (second.fault, second.valid_at_attempt, second.tokens) == ("", 2, 240)
    assert (second.kept_the_rest, second.rebuild, second.team_freed) == (True, False, True)
    never = score("raise-the-level", invalid, invalid, invalid)
    assert (never.valid_at_attempt, never.ending, never.fault[:20]) == (None, "attempt", "No attempt was valid")
    assert not Run.objects.exists()


def test_a_needlessly_replaced_card_and_a_rebuild_are_noticed_although_they_behave(score):
    replaced = edit(
        remove=["c15"],
        add={"x": ["grant_xp", {"amount": 500}]},
        change={"c4": {"level": 30}},
        connect=["c14 next x next c16"],
    )
    result = score("raise-the-level", replaced)
    assert (result.fault, result.kept_the_rest) == ("", False)

    cards = [
        {"id": "a", "type": "command_used"},
        {"id": "b", "type": "reply", "fields": {"text": "Please read the rules."}},
    ]
    result = score("point-at-the-rules", proposes(graph={"cards": cards, "links": [{"from": "a", "to": "b"}]}))
    assert (result.fault, result.rebuild) == ("", True)


@pytest.mark.parametrize(
    ("name", "change"), [("same-but-in-levels", {"channel": "levels"}), ("copy-a-command", {"amount": 80})]
)
def test_a_copy_goes_through_the_assistants_own_tools(score, endpoint, name, change):
    result = score(name, calls("copy_graph", subject="Harbour"), edit(change={"copy_3": change}))
    assert (result.fault, result.valid_at_attempt) == ("", 1)
    assert CASES[name].ask in endpoint.prompt()
