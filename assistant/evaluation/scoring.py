"""Judges a graph by running events through it and through a right one, at the boundaries of both."""

import re
from collections.abc import Iterator
from dataclasses import replace

from graphs.cards.conditions import Chance, Once
from graphs.cards.messages import Panel
from graphs.cards.webhook import WebhookReceived
from graphs.document.graph import Graph
from graphs.document.scope import Scope
from graphs.engine.exploration import Exploration
from graphs.engine.narration import expected_in_words, listed, sample_in_words
from graphs.engine.preview import ExpectedEffect
from graphs.language.effects import AddRole, Effect, RemoveRole
from graphs.language.message_effects import Button, SendsText, Text

FREELY_WORDED = "…"
# After how many seconds, and to whom if not to the event's member.
TimedEffect = tuple[tuple[int, str], Effect]


def difference(right: Graph, given: Graph, scope: Scope) -> str:
    """Describes the first event on which the two graphs behave differently. Empty if there is none."""
    exploration = Exploration(right, _with_the_same_memory(right, given), scope)
    list(exploration.ways())
    for take in exploration.comparisons.values():
        if not same_effects(take.before, take.after):
            wanted, got = (
                listed(expected_in_words(each, scope) for each in side) for side in (take.before, take.after)
            )
            return f"{sample_in_words(take.sample, take.asked, scope)}: wanted {wanted}; got {got}"
    return "It has too many ways through it to check." if exploration.capped else ""


def same_effects(wanted: list[ExpectedEffect], got: list[ExpectedEffect]) -> bool:
    return _all_match(list(_plain(wanted)), list(_plain(got)))


def keeps_the_rest(start: Graph, right: Graph, given: Graph) -> bool:
    """Whether each card that the request had no reason to touch is exactly as it was."""
    return all(given.by_id.get(card.id) == card for card in start.cards if right.by_id.get(card.id) == card)


def _with_the_same_memory(right: Graph, given: Graph) -> Graph:
    """A made-up event fixes rolls, passages, panels and webhooks by card id, so such cards are paired up."""
    names = {card.id: f"given_{card.id}" for card in given.cards}
    for card_type in (Chance.type, Once.type, Panel.type, WebhookReceived.type):
        ours, theirs = ([card.id for card in graph.cards if card.type == card_type] for graph in (right, given))
        names |= dict(zip(theirs, ours, strict=False))
    return given.renamed(names)


def _plain(expected: list[ExpectedEffect]) -> Iterator[TimedEffect]:
    """A role for a time is the same as giving it, waiting and taking it back."""
    for effect, seconds, _skipped, _level, who in expected:
        if isinstance(effect, AddRole) and effect.seconds:
            yield (seconds, who), AddRole(effect.role)
            yield (seconds + effect.seconds, who), RemoveRole(effect.role)
        else:
            yield (seconds, who), effect


def _all_match(wanted: list[TimedEffect], got: list[TimedEffect]) -> bool:
    """Matches the effects in any order.

    Fixed texts are matched first, since a free text would match their effects too.
    """
    for when, effect in sorted(wanted, key=lambda timed: _is_free(timed[1])):
        found = next((timed for timed in got if timed[0] == when and _matches(effect, timed[1])), None)
        if found is None:
            return False
        got.remove(found)
    return not got


def _is_free(effect: Effect) -> bool:
    return isinstance(effect, SendsText) and effect.text.content.startswith(FREELY_WORDED)


def _matches(wanted: Effect, got: Effect) -> bool:
    if not (_is_free(wanted) and isinstance(wanted, SendsText) and isinstance(got, SendsText)):
        return wanted == got
    words = wanted.text.content.removeprefix(FREELY_WORDED).casefold().split()
    return _unworded(wanted) == _unworded(got) and all(_has(got.text.content.casefold(), word) for word in words)


def _has(text: str, word: str) -> bool:
    """A number must stand alone: 1 is neither in 10, nor in a mention."""
    return word in (re.findall("[0-9]+", re.sub("<[^<>]*>", "", text)) if word.isdigit() else text)


def _unworded(effect: SendsText) -> Effect:
    """Ignores a message's wording and appearance. Its buttons' names and its menu's options still have to match."""
    buttons = tuple(Button(each.name, "", "") for each in effect.buttons)
    menu = effect.menu and effect.menu._replace(placeholder="")
    return replace(effect, text=Text(""), embed=None, buttons=buttons, menu=menu)
