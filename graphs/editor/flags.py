"""Live cards that worked when they were saved, and that a change in Discord has broken since."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.db.models import F

from graphs.document.graph import read_graph
from graphs.document.problems import blocking
from graphs.document.scope import Scope
from graphs.editor.links import editor_url
from graphs.engine.narration import stop_in_words
from graphs.engine.validation.cards import card_problems
from graphs.models import GraphVersion
from tomori.servers.models import Server
from tomori.servers.snapshot import Snapshot, snapshot_of

MAX_FLAGS = 20


@dataclass(frozen=True)
class Flag:
    command: str
    card: str
    name: str
    message: str
    graph_title: str
    editor_url: str


def flagged_cards(server: Server) -> list[Flag]:
    return list(islice(flags_in(snapshot_of(server)), MAX_FLAGS))


def flags_in(snapshot: Snapshot) -> Iterator[Flag]:
    live = GraphVersion.objects.filter(graph__server=snapshot.server, number=F("graph__version"), graph__enabled=True)
    for version in live.select_related("graph__command").order_by("graph__name"):
        graph, saved = read_graph(version.document), version.graph
        command = saved.name if saved.is_command else ""
        scope = Scope(snapshot, graph.kind, version.graph.variables)
        for card in graph.cards:
            for problem in blocking(card_problems(card, scope)):
                yield Flag(
                    command, card.id, stop_in_words(card, scope), problem.message, saved.title, editor_url(saved)
                )
