"""Discord shows an error for a command that gets no answer, so every way through its graph must reach a Reply."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from graphs.cards.actions import Reply, Wait
from graphs.cards.triggers import CommandUsed
from graphs.document.graph import Graph
from graphs.document.problems import Problem
from graphs.engine.narration import port_in_words
from graphs.language.catalogue import card_types


def reply_problems(graph: Graph) -> Iterator[Problem]:
    starts = [card.id for card in graph.cards if card.type == CommandUsed.type]
    if not starts:
        yield Problem("no_trigger", _("A command starts with “Command used”. Add that card, and a Reply after it."))
    waits = [card.id for card in graph.cards if card.type == Wait.type]
    for card_id in sorted(graph.reached_from(waits)):
        if graph.by_id[card_id].type == Reply.type:
            message = _("Discord needs a command's reply at once. Move it before the wait, or use “Send message”.")
            yield Problem("late_reply", message, card_id)
    if starts and graph.in_order is not None:
        yield from _silent_ways(graph, graph.in_order, starts)


def _silent_ways(graph: Graph, order: list[str], starts: list[str]) -> Iterator[Problem]:
    silent_ports: dict[str, list[str]] = {}
    for card_id in reversed(order):
        card, card_type = graph.by_id[card_id], card_types().get(graph.by_id[card_id].type)
        answered = {link.port for link in graph.links_from[card_id] if not silent_ports[link.to]}
        ports = () if card.type == Reply.type else card_type.ports if card_type else ("next",)
        silent_ports[card_id] = [port for port in ports if port not in answered or card.type == Wait.type]
    if any(not silent_ports[start] for start in starts):
        return
    replying = graph.leading_to(card.id for card in graph.cards if card.type == Reply.type)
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
    yield Problem("no_reply", message, card_id)
