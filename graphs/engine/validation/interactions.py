"""Buttons, menus and forms: whether each is handled, and whether a card can answer the event before it."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from graphs.cards.actions import Wait
from graphs.cards.interactions import ButtonPressed, FormSubmitted, MenuChosen, Named, ShowForm
from graphs.cards.message_content import WritesMessage
from graphs.cards.messages import Reply
from graphs.document.graph import Graph
from graphs.document.problems import Problem, warning
from graphs.engine import runner
from graphs.language.catalogue import CardType, Trigger

# A trigger's type and a name.
Handled = tuple[str, str]


def interaction_problems(graph: Graph, sound: Graph) -> Iterator[Problem]:
    """`sound` is the part of the graph that can run."""
    cards = runner.compiled(sound).cards
    handled = {(card.type, str(card.fields.get("name")).strip()) for card in graph.cards}
    offered = {each: (card.id, field) for card in cards.values() for each, field in _offered_by(card)}
    for (trigger, name), (card_id, field) in offered.items():
        if (trigger, name) not in handled:
            yield Problem("unhandled", _unhandled(trigger) % {"name": name}, card_id, field)
    forms: set[str] = set()
    for card in (each for each in cards.values() if isinstance(each, Named)):
        if (card.type, card.name) not in offered and len(cards) == len(graph.cards):
            message = _("No card of this graph offers “%(name)s”, so only an earlier message can set this off.")
            yield warning("never_offered", message % {"name": card.name}, card.id, "name")
        if isinstance(card, FormSubmitted) and card.name in forms:
            yield Problem("invalid", _("Another form has this name."), card.id, "name")
        forms |= {card.name} if isinstance(card, FormSubmitted) else set()
    yield from _answer_problems(graph, cards)


def _offered_by(card: CardType) -> Iterator[tuple[Handled, str]]:
    if isinstance(card, ShowForm):
        yield (FormSubmitted.type, card.name), "name"
    elif isinstance(card, WritesMessage):
        yield from (((ButtonPressed.type, each["name"]), "buttons") for each in card.buttons or () if not each["url"])
        if card.menu:
            yield (MenuChosen.type, card.menu["name"]), "menu"


def _unhandled(trigger: str) -> str:
    return {
        ButtonPressed.type: _("Nothing handles the button “%(name)s”. Add “Button pressed” with that name."),
        MenuChosen.type: _("Nothing handles the menu “%(name)s”. Add “Menu option chosen” with that name."),
        FormSubmitted.type: _("There is no form “%(name)s”. Add “Form sent” with that name, and its questions."),
    }[trigger]


def _answer_problems(graph: Graph, cards: dict[str, CardType]) -> Iterator[Problem]:
    forms = [card.id for card in cards.values() if isinstance(card, ShowForm)]
    private = [card.id for card in cards.values() if isinstance(card, Reply) and card.private]
    if not (forms or private):
        return
    too_late = [
        card.id
        for card in cards.values()
        if isinstance(card, Wait) or (isinstance(card, Trigger) and not card.is_interaction)
    ]
    unanswerable = graph.reached_from(too_late)
    for card_id in (each for each in private if each in unanswerable):
        message = _("A reply can be private only straight after a command, a button, a menu or a form. Use “Send DM”.")
        yield Problem("late_reply", message, card_id, "private")
    replies = [card.id for card in cards.values() if isinstance(card, Reply)]
    answered = graph.reached_from([*replies, *(card.id for card in cards.values() if isinstance(card, FormSubmitted))])
    for card_id in forms:
        if card_id in unanswerable or card_id in answered or card_id in graph.leading_to(replies):
            message = _("A form can open only as the one answer to a command, a button or a menu, before any wait.")
            yield Problem("late_form", message, card_id)
