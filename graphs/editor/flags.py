"""Live cards that worked when they were saved, and that a change in Discord has broken since."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from graphs.document.problems import blocking
from graphs.document.scope import Scope
from graphs.editor.links import editor_url
from graphs.engine.narration import stop_in_words
from graphs.engine.validation.cards import card_problems
from graphs.runtime.live_graphs import graph_in, live_versions
from tomori.servers.configuration import configuration_of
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
    live = configuration_of(snapshot.server.pk).get(live_versions)
    for version in sorted((each for each in live if each.graph.enabled), key=lambda each: each.graph.name):
        graph, saved = graph_in(version), version.graph
        command = saved.name if saved.is_command else ""
        scope = Scope(snapshot, graph.kind, version.graph.variables)
        for card in graph.cards:
            for problem in blocking(card_problems(card, scope)):
                yield Flag(
                    command, card.id, stop_in_words(card, scope), problem.message, saved.title, editor_url(saved)
                )
