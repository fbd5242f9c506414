"""A server's graphs at a glance: what each does, when it last ran, and what is wrong with it."""

from datetime import datetime

from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.document.graph import Card, Graph, Json
from graphs.document.scope import Scope
from graphs.editor.links import editor_url
from graphs.editor.named_graphs import named_graphs
from graphs.engine import runner
from graphs.engine.narration import card_in_words, problem_in_words, sample_in_words
from graphs.engine.validation import find_problems
from graphs.language.catalogue import Action, Branch, Trigger, load
from graphs.language.samples import Sample
from graphs.models import GraphRun, GraphVersion, SavedGraph
from graphs.runtime.live_graphs import graph_in, live_versions, running_order
from graphs.runtime.versions import conflicts_with_other_graphs, reward_graph_of, scope_of
from tomori.discord.messages import MAX_CONTENT
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of

MAX_IN_A_SENTENCE = 3
MAX_PROBLEMS = 20


def describe_graphs(server: Server) -> list[Json]:
    reward_graph_of(server)
    versions = {each.graph_id: each for each in configuration_of(server.pk).get(live_versions)}
    last_runs = _last_runs(server)
    return [
        describe_graph(saved, graph_in(versions[saved.pk]) if saved.pk in versions else Graph(kind="reward"))
        | {"last_run": last_runs.get(saved.pk)}
        for saved in sorted(named_graphs(server), key=running_order)
    ]


def describe_graph(saved: SavedGraph, graph: Graph) -> Json:
    scope = scope_of(saved)
    problems = [*find_problems(graph, scope), *conflicts_with_other_graphs(saved, graph, scope)]
    return {
        "id": saved.pk,
        "name": saved.title,
        "url": editor_url(saved),
        "is_first": saved.is_first,
        "enabled": saved.enabled,
        "version": saved.version,
        "cards": len(graph.cards),
        "summary": summary_of(graph, scope),
        "problems": [
            {"card": each.card, "message": problem_in_words(each, graph, scope), "blocks": each.blocks}
            for each in sorted(problems, key=lambda each: not each.blocks)[:MAX_PROBLEMS]
        ],
        "last_run": None,
    }


def _last_runs(server: Server) -> dict[int, datetime]:
    """Asked for each version, where an index has the answer."""
    latest = Subquery(GraphRun.objects.filter(version=OuterRef("pk")).order_by("-pk").values("at")[:1])
    versions = GraphVersion.objects.filter(graph__server=server, graph__kind=SavedGraph.Kind.REWARD)
    found = versions.annotate(at=latest).values_list("graph", "at")
    return dict(sorted((each for each in found if each[1]), key=lambda each: each[1]))


def summary_of(graph: Graph, scope: Scope) -> str:
    """Such as "When a member reaches level 25 → Give role: @Veteran.". The graph must be able to run."""
    cards = runner.compiled(graph).cards.values()
    triggers = [card for card in cards if isinstance(card, Trigger)]
    reached = graph.reached_from(each.id for each in triggers)
    acting = [card for card in cards if isinstance(card, Action) and card.id in reached]
    actions = [graph.by_id[card.id] for card in (*(each for each in triggers if each.acts_by_itself), *acting)]
    if not actions:
        return _("It does nothing yet.")
    branches = [graph.by_id[card.id] for card in cards if isinstance(card, Branch) and card.id in reached]
    parts = {
        "conditions": _some([_in_short(each, scope) for each in branches]),
        "events": _some([_event_of(each, scope) for each in triggers]),
        "actions": _some([_in_short(each, scope) for each in actions]),
    }
    if branches:
        return _("When %(events)s → %(actions)s, depending on: %(conditions)s.") % parts
    return _("When %(events)s → %(actions)s.") % parts


def _event_of(trigger: Trigger, scope: Scope) -> str:
    """A trigger that takes many levels or scores is told without any."""
    accepted = {trait: values[0] for trait, values in trigger.boundaries().items() if trait != "guesses"}
    traits = {
        trait: value for trait, value in accepted.items() if trait != "level" or (trigger.exact and trigger.is_plain)
    }
    sentence = sample_in_words(Sample(trigger.event, traits, scope.curve), (), scope)
    return sentence[:1].lower() + sentence[1:]


def _in_short(card: Card, scope: Scope) -> str:
    """With its first field alone."""
    names = list(load(card).fields)[:1]
    return card_in_words(card.model_copy(update={"fields": {name: card.fields.get(name) for name in names}}), scope)


def _some(phrases: list[str]) -> str:
    phrases = list(dict.fromkeys(phrases))
    left = len(phrases) - MAX_IN_A_SENTENCE
    more = [ngettext("%(count)d more", "%(count)d more", left) % {"count": left}] if left > 0 else []
    return "; ".join([*phrases[:MAX_IN_A_SENTENCE], *more])


def cards_of_all_graphs(server: Server) -> list[Json]:
    """Those of commands too, each card in words, for the page to search."""
    snapshot = snapshot_of(server)
    listed = []
    for version in configuration_of(server.pk).get(live_versions):
        graph = graph_in(version)
        scope = Scope(snapshot, graph.kind)
        cards = [{"id": card.id, "text": card_in_words(card, scope, limit=MAX_CONTENT)} for card in graph.cards]
        listed.append({"name": version.graph.title, "url": editor_url(version.graph), "cards": cards})
    return listed
