"""What is wrong with a graph on its server. The editor, the API and the assistant all ask here."""

from django.utils.translation import gettext as _

from graphs.document.graph import Graph, size_problems
from graphs.document.problems import Problem, blocking
from graphs.document.scope import Scope
from graphs.engine.cleaning import clean_graph, runnable_part
from graphs.engine.validation.cards import card_problems
from graphs.engine.validation.contradictions import contradictions
from graphs.engine.validation.interactions import interaction_problems
from graphs.engine.validation.links import link_problems
from graphs.engine.validation.names import name_problems
from graphs.engine.validation.openness import openness_warnings
from graphs.engine.validation.paths import path_problems
from graphs.engine.validation.permissions import permission_problems
from graphs.engine.validation.replies import reply_problems


def find_problems(graph: Graph, scope: Scope) -> list[Problem]:
    if graph.kind != scope.kind:
        return [
            Problem("wrong_kind", _("This must be a graph of kind “%(kind)s”.") % {"kind": scope.kind}, field="kind")
        ]
    if too_large := size_problems(len(graph.cards), len(graph.links)):
        return too_large
    graph = clean_graph(graph, scope)
    found = [problem for card in graph.cards for problem in card_problems(card, scope)]
    sound = _without_faulty(graph, found, scope)
    runnable = runnable_part(graph, scope) if blocking(found) else sound
    about_names = list(name_problems(graph, runnable, scope))
    sound = _without_faulty(sound, about_names, scope) if blocking(about_names) else sound
    found += [*link_problems(graph), *path_problems(graph, runnable), *about_names]
    found += [*interaction_problems(graph, runnable), *permission_problems(runnable, scope)]
    found += [*contradictions(sound, scope), *openness_warnings(sound, scope)]
    return [*found, *reply_problems(graph, scope)] if graph.kind == "command" else found


def _without_faulty(graph: Graph, problems: list[Problem], scope: Scope) -> Graph:
    faulty = {problem.card for problem in blocking(problems)}
    return runnable_part(graph.with_parts((card for card in graph.cards if card.id not in faulty), graph.links), scope)


def inherited_problems(problems: list[Problem], before: Graph, after: Graph, scope: Scope) -> set[Problem]:
    """Those of `after`'s blocking problems that a card already had in `before`, in a field that has not changed."""
    untouched = {
        problem
        for problem in blocking(problems)
        # A missing Reply is shown at a card, but is the whole graph's problem.
        if problem.code != "no_reply"
        if (old := before.by_id.get(problem.card or "")) and (new := after.by_id.get(old.id))
        if old.fields.get(problem.field or "") == new.fields.get(problem.field or "")
    }
    return untouched & set(find_problems(before, scope)) if untouched else set()
