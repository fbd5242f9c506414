"""What the page of one run draws: the version that ran, and what each card read, decided and did."""

from collections.abc import Iterator
from dataclasses import asdict

from django.urls import reverse
from django.utils.translation import gettext as _

from graphs.document.graph import Json
from graphs.document.scope import Scope
from graphs.editor.links import editor_url
from graphs.engine.narration import port_in_words, stop_in_words
from graphs.engine.runner import Step
from graphs.language.catalogue import card_types_for, describe
from graphs.models import GraphRun
from graphs.runtime import runlog
from graphs.runtime.live_graphs import graph_in
from graphs.runtime.reading_words import ReadingWords
from graphs.runtime.run_paths import Steps, item_of, links_taken
from tomori.servers.api import channel_names, describe_server
from tomori.servers.snapshot import Snapshot

# Of a card in a loop. Its last pass is listed too, since that is where a run fails.
MAX_PASSES_LISTED = 10


def run_props(run: GraphRun, snapshot: Snapshot, *, for_editor: bool) -> Json:
    (entry,) = runlog.entries(snapshot, [run], for_editor=for_editor)
    graph, saved, steps = graph_in(run.version), run.version.graph, [] if entry.withheld else run.path
    readings = _readings_by_step(run, snapshot) if for_editor and not entry.withheld else {}
    reached = dict.fromkeys([*(card for card, *_rest in steps), *(each.card for each in entry.results if each.card)])
    chosen = [card.fields.get("channel", "") for card in graph.cards]
    return {
        "event": entry.event,
        "at": run.at,
        "timezone": snapshot.server.timezone,
        "title": saved.title,
        "version": run.version.number,
        "isLive": run.version.number == saved.version,
        "logUrl": f"{reverse('run_log', args=[run.server_id])}?graph={saved.pk}",
        "editorUrl": editor_url(saved),
        "withheld": entry.withheld or ("" if for_editor else _("Only those who may edit this server see the values.")),
        "options": [each._asdict() for each in entry.options],
        "graph": graph.as_json(),
        "catalogue": [describe(each) for each in card_types_for(graph.kind)],
        "server": describe_server(snapshot) | {"channel_names": channel_names(snapshot, chosen)},
        "links": [{"from": each.source, "port": each.port, "to": each.to} for each in links_taken(graph, steps)],
        "cards": [
            {
                "id": card,
                "name": stop_in_words(graph.by_id[card], Scope(snapshot, "reward")),
                "times": sum(each[0] == card for each in steps),
                "passes": list(_passes_of(card, steps, readings)),
            }
            for card in reached
        ],
        "results": [asdict(each) for each in entry.results],
    }


def _passes_of(card: str, steps: Steps, readings: dict[Step, list[Json]]) -> Iterator[Json]:
    passes = [(port, "".join(rest)) for each, port, *rest in steps if each == card]
    for port, iteration in passes[:MAX_PASSES_LISTED] + passes[MAX_PASSES_LISTED:][-1:]:
        read = readings.get((card, iteration), [])
        yield {"item": item_of(iteration), "port": port, "answer": port_in_words(port), "readings": read}


def _readings_by_step(run: GraphRun, snapshot: Snapshot) -> dict[Step, list[Json]]:
    owned = [(0, each) for each in (*run.own_readings, *run.readings)]
    owned += [(row.account_id, each) for row in run.member_readings.all() for each in row.readings]
    words = ReadingWords(snapshot, (each for _owner, each in owned), (owner for owner, _each in owned))
    by_step: dict[Step, list[Json]] = {}
    for owner, each in sorted(owned, key=lambda pair: pair[1]["place"]):
        by_step.setdefault((each["card"], each["iteration"]), []).append(words.shown(each, owner)._asdict())
    return by_step
