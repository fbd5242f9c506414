"""Discord shows an error for a command that gets no answer, so every way through its graph must reach a Reply."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from graphs.cards.actions import Wait
from graphs.cards.branches import Switch
from graphs.cards.interactions import ButtonPressed, FormSubmitted, MenuChosen, ShowForm
from graphs.cards.loops import ForEach
from graphs.cards.message_actions import DeleteMessage
from graphs.cards.messages import EditMessage, Reply
from graphs.cards.triggers import CommandUsed
from graphs.document.graph import Card, Graph
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.engine.narration import port_in_words
from graphs.language.catalogue import ports_of

PRESSES = (ButtonPressed.type, MenuChosen.type, FormSubmitted.type)
ANSWERS = (Reply.type, ShowForm.type)
ANSWERS_TO_A_PRESS = (*ANSWERS, EditMessage.type, DeleteMessage.type)


def reply_problems(graph: Graph, scope: Scope) -> Iterator[Problem]:
    starts = [card.id for card in graph.cards if card.type == CommandUsed.type]
    if not starts:
        yield Problem("no_trigger", _("A command starts with “Command used”. Add that card, and a Reply after it."))
    answered = [*starts, *(card.id for card in graph.cards if card.type in PRESSES)]
    waits = [card.id for card in graph.cards if card.type == Wait.type]
    for card_id in sorted(graph.reached_from(waits) & graph.reached_from(answered)) if scope.command.private else ():
        if graph.by_id[card_id].type == Reply.type:
            message = _("After a wait, a reply is posted for all to see, and this command is private. Use “Send DM”.")
            yield Problem("late_reply", message, card_id)
    if starts and graph.in_order is not None:
        yield from _silent_ways(graph, graph.in_order, starts, scope, ANSWERS)
    presses: dict[tuple[str, str], list[str]] = {}
    for card in (each for each in graph.cards if each.type in PRESSES):
        presses.setdefault((card.type, str(card.fields.get("name"))), []).append(card.id)
    for ids in presses.values() if graph.in_order is not None else ():
        yield from _silent_ways(graph, graph.in_order or [], ids, scope, ANSWERS_TO_A_PRESS)


def _ports_that_must_answer(card: Card, scope: Scope) -> list[str]:
    """A loop may have no item. A switch with a case for each choice of a required option never leaves by "other"."""
    ports = ["next"] if card.type == ForEach.type else list(ports_of(card)) or ["next"]
    option = scope.command.options.get(str(card.fields.get("value")).strip("{}")) if card.type == Switch.type else None
    if option and option.required and option.choices and set(option.choices) <= set(ports[:-1]):
        return ports[:-1]
    return ports


def _silent_ways(
    graph: Graph, order: list[str], starts: list[str], scope: Scope, answers: tuple[str, ...]
) -> Iterator[Problem]:
    silent_ports: dict[str, list[str]] = {}
    for card_id in reversed(order):
        card = graph.by_id[card_id]
        answered = {link.port for link in graph.links_from[card_id] if not silent_ports[link.to]}
        ports = () if card.type in answers else _ports_that_must_answer(card, scope)
        silent_ports[card_id] = [port for port in ports if port not in answered or card.type == Wait.type]
    if any(not silent_ports[start] for start in starts):
        return
    replying = graph.leading_to(card.id for card in graph.cards if card.type in answers)
    # Follow a silent way for as long as a Reply is still ahead: that card is where the two part.
    card_id = next((start for start in starts if start in replying), starts[0])
    while True:
        port = silent_ports[card_id][0]
        ahead = [link.to for link in graph.links_from[card_id] if link.port == port and link.to in replying]
        if not ahead or graph.by_id[card_id].type == Wait.type:
            break
        card_id = ahead[0]
    message = (
        _("When this is “%(answer)s”, the command gets no answer. Link that side to a Reply.")
        % {"answer": port_in_words(port)}
        if port_in_words(port)
        else _("This command never answers. Link a Reply card after its trigger, before any wait.")
    )
    if answers == ANSWERS_TO_A_PRESS:
        message = _("A press gets no answer on a way from here. Link a Reply, or edit the message, before any wait.")
    yield Problem("no_reply", message, card_id)
