"""Each link by itself, and cycles."""

from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from django.utils.translation import gettext as _

from graphs.document.graph import Graph, Link
from graphs.document.problems import Problem
from graphs.language.catalogue import Trigger, card_types
from tomori.core.text import shorten


def link_problems(graph: Graph) -> Iterator[Problem]:
    for link, count in Counter(graph.links).items():
        yield from _problems_of(link, graph)
        if count > 1:
            yield Problem("duplicate_link", _("It is linked to %(card)s twice.") % {"card": link.to}, link.source)
    try:
        TopologicalSorter({card: [link.to for link in links] for card, links in graph.links_from.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = _("These cards form a loop: %(cards)s. Remove one of its links.")
        yield Problem("cycle", message % {"cards": shorten(" → ".join(cycle), 200)}, cycle[0])


def _problems_of(link: Link, graph: Graph) -> Iterator[Problem]:
    source, target = graph.by_id.get(link.source), graph.by_id.get(link.to)
    if source is None or target is None:
        message = _("A link names the card “%(card)s”, which is not in the graph.")
        yield Problem(
            "missing_card", message % {"card": link.to if source else link.source}, link.source if source else link.to
        )
        return
    source_type, target_type = card_types().get(source.type), card_types().get(target.type)
    if source_type and link.port not in (ports := source_type.ports_of(source.fields)):
        message = _("It has no port “%(port)s”. Its ports are: %(ports)s.")
        yield Problem("unknown_port", message % {"port": link.port, "ports": ", ".join(ports)}, source.id)
    if target_type and issubclass(target_type, Trigger):
        yield Problem("link_to_trigger", _("A trigger starts a path, so nothing may link to it."), target.id)
