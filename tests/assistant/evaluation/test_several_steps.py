"""The cases with several requests or several events, and those that belong on another page."""

import pytest

from assistant.catalogue import COMMON
from assistant.evaluation.cases import all_cases
from assistant.evaluation.sequences import outcomes_of
from assistant.evaluation.stage import open_graph
from assistant.evaluation.trying import try_case
from assistant.examples import BY_KIND
from assistant.guides import GUIDES
from graphs.language.catalogue import card_types
from graphs.runtime.versions import scope_of
from tests.assistant.evaluation.test_scoring import CASES, edit
from tests.support.endpoint import proposes
from tomori.llm.calls import Endpoint

SEVERAL_STEPS = [case for case in CASES.values() if case.events or case.earlier]


@pytest.fixture
def score(db, endpoint):
    def score(name, *steps):
        endpoint.will(*steps)
        return try_case(CASES[name], Endpoint(endpoint.url, "scripted", "platform"))

    return score


def answers(name, **changes):
    """The right answer, with these fields changed on its new cards. An earlier request is answered in words."""
    case = CASES[name]
    added = {ref: (kind, fields | changes.get(ref, {})) for ref, (kind, fields) in case.right.add.items()}
    right = case.right.model_copy(update={"add": added})
    return [*(proposes(message="Go on?") for _text in case.earlier), proposes(right.operations())]


def test_every_card_beyond_the_common_ones_is_in_a_case():
    used = {kind for case in CASES.values() if case.right for kind, _fields in case.right.add.values()}
    assert used >= card_types().keys() - COMMON


def test_no_example_in_the_prompt_is_a_case():
    examples = [*BY_KIND["reward"], *BY_KIND["command"], *(guide.example for guide in GUIDES.values())]
    assert not {each.request for each in examples if each} & {
        ask for each in all_cases() for ask in (each.ask, *each.earlier)
    }


@pytest.mark.parametrize("case", SEVERAL_STEPS, ids=lambda case: case.name)
def test_the_right_answer_scores_as_right(score, case):
    result = score(case.name, *answers(case.name))
    assert (result.fault, result.valid_at_attempt) == ("", 1)


@pytest.mark.parametrize(
    ("name", "seen"),
    [
        ("count-thanks", ["… 1", "nothing", "… 2", "… 1", "… 3"]),
        ("loja", ["saldo", "saldo", "@Veteran", "saldo", "moedas is 40", "60 XP", "saldo"]),
        ("jours-de-suite", ["… 1", "déjà", "… 2", "… 1", "… 3", "… 1"]),
        ("weekly-winner", ["nothing", "Sam", "Robin", "nothing"]),
        ("fine-a-member", ["20 XP", "60 XP"]),
        ("fila-de-espera", [*4 * ["feito"], "@member", "@member", "vazia"]),
        ("coffre", ["80 XP"]),
        ("promover", ["@Regular", "@Veteran", "nothing"]),
    ],
)
def test_the_right_graph_does_what_was_asked(team, name, seen):
    scope = scope_of(open_graph(CASES[name], team))
    outcomes = [each.in_words(scope) for each in outcomes_of(CASES[name], CASES[name].right_graphs(scope)[0], scope)]
    assert all(words in outcome for words, outcome in zip(seen, outcomes, strict=True)), outcomes


@pytest.mark.parametrize(
    ("name", "changes", "fault"),
    [
        ("count-thanks", {"b": {"to": "1"}}, "event 3"),
        ("count-thanks", {"b": {"expires": "1d"}}, "event 3"),
        ("count-thanks", {"b": {"to": "{member.thanks} + 11"}, "c": {"text": "{member} {member.thanks}"}}, "event 1"),
        ("loja", {"b": {"formula": "{member.moedas} >= 0"}}, "event 2"),
        ("loja", {"b": {"formula": "{member.moedas} > 300"}}, "event 3"),
        ("loja", {"f": {"to": "{member.moedas}"}}, "event 5"),
        ("jours-de-suite", {"c": {"to": "{member.suite} + 1"}}, "event 6"),
        ("weekly-winner", {"a": {"timezone": "UTC"}}, "event 2"),
        ("weekly-winner", {"a": {"cron": "0 9 * * *"}}, "event 1"),
        ("weekly-winner", {"b": {"value": "xp"}}, "event 2"),
        ("weekly-winner", {"b": {"count": 2}}, "event 2"),
        ("fine-a-member", {"a": {"who": None}}, "event 1"),
        ("fine-a-member", {"a": {"amount": 20}}, "event 2"),
        (
            "fila-de-espera",
            {ref: {"value": "member.fila"} for ref in "bcd"},
            "event 5",
        ),
        ("fila-de-espera", {"d": {"which": "random"}}, "event 5"),
        ("second-thoughts", {"a": {"level": 10}}, "level"),
        ("coffre", {"a": {"weights": [4, 1]}}, "event 1"),
        ("promover", {"a": {"allowed_roles": ["Veteran"]}}, "event 1"),
        ("promover", {"a": {"allowed_roles": ["Regular", "Veteran", "Moderator"]}}, "event 3"),
    ],
)
def test_a_slip_scores_as_wrong(score, name, changes, fault):
    *earlier, last = answers(name, **changes)
    assert fault in score(name, *earlier, last, last, last).fault


def test_other_names_words_and_cards_are_right(score):
    renamed = {"b": {"value": "member.n", "to": "1 + {member.n}"}, "c": {"text": "{member}: {member.n} so far"}}
    assert score("count-thanks", *answers("count-thanks", **renamed)).fault == ""
    cards = {"a": ["chance", {"percent": 25}], "b": ["grant_xp", {"amount": 50}], "c": ["grant_xp", {"amount": 10}]}
    first = edit(add=cards, connect=["c1 next a yes b", "a no c"])
    assert score("coffre", first, edit(change={"c4": {"amount": 80}})).fault == ""


def test_a_later_request_finds_the_earlier_proposal_applied(score, endpoint):
    first = edit(
        add={"a": ["level_reached", {"level": 10}], "b": ["give_role", {"role": "Regular"}]}, connect=["a next b"]
    )
    second = edit(change={"c1": {"level": 15}}, add={"x": ["grant_xp", {"amount": 30}]}, connect=["c2 next x"])
    result = score("second-thoughts", first, second)
    assert (result.fault, result.tokens) == ("", 240)
    assert "(That proposal was applied.)" in endpoint.prompt()


@pytest.mark.parametrize("case", [case for case in CASES.values() if case.pages], ids=lambda case: case.name)
def test_a_wish_for_another_page_needs_its_button_and_no_cards(score, case):
    def suggests(page, *more):
        return proposes([{"op": "suggest_page", "page": page}, *more])

    card = {"op": "add_card", "type": "grant_xp", "fields": {"amount": 5}}
    # A card that never runs is sent back once.
    insists = 2 * [suggests(case.pages[0], card)]
    assert score(case.name, suggests(case.pages[0])).fault == ""
    assert "suggested chat" in score(case.name, suggests("chat")).fault
    assert "suggested no page" in score(case.name, proposes(message="Shall I?")).fault
    assert "proposed a change" in score(case.name, *insists).fault
