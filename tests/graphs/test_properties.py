"""What holds for every graph. The graphs are drawn from the catalogue, so a new card is covered at once."""

from random import Random

import pytest

from graphs.document import failures
from graphs.document.graph import Card, Graph, Link, Position
from graphs.document.problems import blocking
from graphs.engine import runner
from graphs.engine.cleaning import clean_graph
from graphs.engine.diff import compare
from graphs.engine.exploration import first_sample, preview_of
from graphs.engine.operations import Editing, read_operations
from graphs.engine.rehearsal import rehearse
from graphs.engine.validation import find_problems
from graphs.language.catalogue import Trigger, card_types, card_types_for, load, ports_of
from graphs.language.samples import Sample

VALUES = {
    "role": ["Veteran", "Regular", "Newcomer"],
    "channel": ["general", "levels"],
    "duration": ["1m", "1h", "7d", "{server.pot} * 1h"],
    "placeholder": ["level", "xp", "member.coins"],
    "template": ["Hi {member}", "Level {level}", "{member.coins} coins"],
    "text": ["2", "4"],
    "operand": ["2", "4", "{server.pot} + 1"],
    "color": ["#102030"],
    "who": ["member"],
    "boolean": [False],
    "timezone": ["Europe/Paris"],
    "cron": ["0 9 * * *"],
    "value_name": ["member.coins", "server.pot"],
    "name": ["join"],
    "emoji": ["⭐"],
    "message": ["message"],
    "formula": ["{member.coins} + 1", "{server.pot} * 2 - {level}", "3"],
}
LIST = {"value": ["server.queue"], "item": ["{level}"], "name": ["taken"]}
BY_CARD = {
    "if": {"formula": ["{member.coins} >= 5", "{server.pot} + {level} = 9 or {member.is_booster}"]},
    "compare": {"test": ["=", "!=", "<", ">=", "empty"]},
    "switch": {"cases": [["1", "2"]], "value": ["{member.coins}", "{level} % 3"]},
    "random_pick": {"weights": [[1, 3], [2, "{server.pot}"]]},
    "for_each": {"among": ["top"], "value": ["xp", "member.coins"], "name": ["each"], "count": [1, 3], "test": ["="]},
    "message_matches": {"match": ["word", "start", "pattern"]},
    "close_thread": {"thread": ["channel"]},
    "start_thread": {"save_as": ["thread"]},
    "time_out": {"duration": ["1h", "{server.pot} * 1h"]},
    **dict.fromkeys(["add_to_list", "remove_from_list", "take_from_list"], LIST),
}
BY_FIELD = {
    "image": ["{member.avatar}"],
    "thumbnail": ["https://example.org/{name}.png"],
    "save_as": ["sent"],
    "buttons": [[{"name": "open", "label": "Level {level}", "url": "https://example.org"}]],
    "menu": [{"name": "join", "options": ["A", "{level}"]}],
}
NEEDED = {"compare": {"to"}, "edit_message": {"text"}, "for_each": {"value", "count"}}


def some_fields(dice, card_type):
    def value(field):
        if field.name in (own := BY_FIELD | BY_CARD.get(card_type.type, {})):
            return dice.choice(own[field.name])
        if field.kind == "number":
            return dice.randint(field.low, field.low + 5) if dice.random() < 0.9 else "{server.pot} + 1"
        if field.kind == "record":
            return {name: value(each) for name, each in field.fields.items() if each.required}
        if field.kind == "list":
            return [value(field.item)]
        return dice.choice(list(field.choices) if field.kind == "choice" else VALUES[field.kind])

    needed = NEEDED.get(card_type.type, ())
    likelihood = {name: 0.05 if each.advanced else 0.5 for name, each in card_type.fields.items()}
    chosen = (
        each
        for name, each in card_type.fields.items()
        if each.required or name in needed or dice.random() < likelihood[name]
    )
    return {field.name: value(field) for field in chosen}


def some_graph(dice, scope, most=12):
    """Links only lead onward, so there is no cycle."""
    usable = card_types_for("reward")
    triggers = [each for each in usable if issubclass(each, Trigger) and each.ports]
    others = [each for each in usable if not issubclass(each, Trigger)]
    # Many cards can follow only some triggers, so a graph with a few kinds of card is more often valid.
    others = dice.sample(others, 6)
    types = dice.choices(triggers, k=(starts := dice.randint(1, 2))) + dice.choices(others, k=dice.randint(1, most))
    cards = [
        Card(id=f"c{number}", type=each.type, fields=some_fields(dice, each), position=Position(x=number, y=0))
        for number, each in enumerate(types)
    ]
    links = [
        Link(source=f"c{source}", port=dice.choice(ports_of(cards[source])), to=f"c{target}")
        for target in range(starts, len(types))
        for source in dice.sample(range(target), min(target, dice.randint(1, 2)))
    ]
    dice.shuffle(links)
    return clean_graph(Graph(kind="reward", cards=tuple(cards), links=tuple(links)), scope)


def some_operations(dice, graph):
    def operation(number):
        card, other, link = dice.choice(graph.cards), dice.choice(graph.cards), dice.choice(graph.links)
        new_type = dice.choice([each for each in card_types_for("reward") if each.ports or each.ports_from])
        return dice.choice(
            [
                {"op": "add_card", "ref": f"new{number}", "type": new_type.type, "fields": some_fields(dice, new_type)},
                {"op": "set_fields", "card": card.id, "fields": some_fields(dice, card_types()[card.type])},
                {"op": "connect", "from": card.id, "port": ports_of(card)[-1], "to": other.id},
                {"op": "connect", **link.as_json()},
                {"op": "disconnect", **link.as_json()},
                {"op": "remove_card", "card": card.id},
            ]
        )

    return [operation(number) for number in range(dice.randint(0, 5))]


@pytest.fixture
def edits(scope):
    def edits(count):
        for seed in range(count):
            before = some_graph(dice := Random(seed), scope)
            operations = some_operations(dice, before)
            yield seed, before, operations, Editing(before, scope).apply(read_operations(operations)).graph

    return edits


def test_operations_never_touch_what_they_do_not_name(edits):
    for seed, before, operations, after in edits(300):
        removed = {each["card"] for each in operations if each["op"] == "remove_card"}
        for card in (card for card in before.cards if card.id not in removed):
            named = {name for each in operations if each.get("card") == card.id for name in each["fields"]}
            now = after.by_id[card.id]
            assert (now.type, now.position) == (card.type, card.position), seed
            assert all(now.fields.get(name) == card.fields.get(name) for name in {*now.fields, *card.fields} - named), (
                seed
            )
        relinked = {(each["from"], each["port"], each["to"]) for each in operations if "from" in each}
        old, new = (
            [link for link in each.links if (link.source, link.port, link.to) not in relinked]
            for each in (before, after)
        )
        assert new == [link for link in old if not removed & {link.source, link.to}], seed
        added = sum(each["op"] == "add_card" for each in operations)
        assert len(after.by_id.keys() - before.by_id.keys()) == added, seed


def test_a_diff_accounts_for_the_whole_change(edits):
    for seed, before, _operations, after in edits(300):
        diff = compare(before, after)
        cards = {card.id: card for card in before.cards if card not in diff.removed}
        cards |= {card.id: card for card in [*diff.added, *(new for _old, new in diff.changed)]}
        assert cards == after.by_id, seed
        assert set(before.links) - set(diff.removed_links) | set(diff.added_links) == set(after.links), seed
        for card in (card for card in after.cards if card.id in before.by_id):
            old, new = (
                sorted((link for link in one.links_from[card.id] if link in other.links), key=lambda link: link.port)
                for one, other in ((before, after), (after, before))
            )
            assert (old != new) == (card in diff.reordered), seed
        assert all(old.fields != new.fields for old, new in diff.changed), seed
        assert not compare(after, after), seed


def some_events(dice, scope, *graphs, count):
    cards = [card for graph in graphs for card in runner.compiled(graph).cards.values()]
    choices = [(trait, values) for card in cards for trait, values in card.boundaries().items()]
    choices += [
        ("member.coins", [None, *range(12)]),
        ("server.pot", [None, *range(12)]),
        ("server.queue", [(), (1, 2)]),
    ]
    for _ in range(count):
        trigger = dice.choice([card for card in cards if isinstance(card, Trigger)])
        start = first_sample(trigger, scope)
        traits = {
            trait: dice.choice(values)
            for trait, values in choices
            if dice.random() < 0.6 and trait not in trigger.fixed
        }
        if (sample := Sample(start.kind, {**start.traits, **traits})).is_possible:
            yield sample.situation(scope)


def assert_its_effects_are_told(card, step, scope):
    """An action has an effect, whose sentence names the card's role, channel, amount and time."""
    card_type, told = card_types()[card.type], " ".join(effect.describe(scope.snapshot) for effect in step.effects)
    if not load(card).is_plain or card_type.category == "trigger":
        return
    assert bool(told) == (card_type.category == "action"), card
    for name in {"role", "channel", "amount", "duration"} & load(card).filled.keys() if told else ():
        assert card_type.fields[name].show(card.fields[name], scope) in told, card


def test_a_valid_graph_always_runs_to_an_end(scope):
    valid = ran = 0
    for seed in range(700):
        graph = some_graph(dice := Random(seed), scope, most=20)
        problems = find_problems(graph, scope)
        if blocking(problems):
            continue
        valid += 1
        for situation in some_events(dice, scope, graph, count=10):
            steps = preview_of(graph, situation, scope).path
            if steps and steps[-1].port == "":
                # Only a limit or a result may fail a valid graph's run, never a name or a type.
                assert steps[-1].effects[0].code not in (failures.WRONG_TYPE, failures.UNKNOWN_NAME), seed
                continue
            outside_loops = [step for step in steps if not step.iteration.key]
            left_by = {step.card: step.port for step in outside_loops}
            followed = {link.to for link in graph.links if left_by.get(link.source) == link.port}
            assert len({step.step for step in steps}) == len(steps), seed
            assert set(left_by) == followed | (set(runner.triggered_by(graph, situation.event)) & set(left_by)), seed
            cards = runner.compiled(graph).cards
            assert {each for each in runner.triggered_by(graph, situation.event) if cards[each].is_plain} <= set(
                left_by
            )
            for step in steps:
                assert_its_effects_are_told(graph.by_id[step.card], step, scope)
            ran += len(steps)
    assert (valid > 80, ran > 2000) == (True, True)


def test_a_rehearsal_with_no_rows_means_that_nothing_differs(edits, scope):
    quiet = 0
    for seed, before, _operations, after in edits(600):
        if not compare(before, after) or blocking(find_problems(before, scope) + find_problems(after, scope)):
            continue
        if not rehearse(before, after, scope)["rows"]:
            quiet += 1
            for situation in some_events(Random(seed), scope, before, after, count=30):
                old, new = (preview_of(each, situation, scope).effects for each in (before, after))
                assert old == new, (seed, situation)
    assert quiet > 10
