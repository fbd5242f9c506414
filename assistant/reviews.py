"""What a proposal would do to the graph on screen. Apply saves the same `Review` that the window shows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.http import Http404
from django.utils.translation import gettext as _

from assistant.models import Proposal, Run
from graphs.cards.conditions import Once
from graphs.document.graph import Card, Graph, Json, read_graph
from graphs.document.problems import Problem, as_json, blocking, warning
from graphs.document.scope import Scope
from graphs.editor.notices import notices_for
from graphs.engine.cleaning import clean_graph
from graphs.engine.diff import Diff, compare, describe_diff, filled_fields, split_edits
from graphs.engine.operations import Editing, read_operations
from graphs.engine.rehearsal import rehearse
from graphs.engine.validation import find_problems, inherited_problems
from graphs.language.catalogue import card_types
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import graph_in, live_graph
from graphs.runtime.versions import problems_saving, scope_of
from tomori.servers.access import may_edit
from tomori.teams.models import User

State = Proposal.State


@dataclass(frozen=True)
class Review:
    scope: Scope
    screen: Graph
    result: Graph
    diff: Diff
    problems: list[Problem]


def graph_of(proposal: Proposal) -> SavedGraph:
    if proposal.graph is None:
        raise Http404
    return proposal.graph


def review(proposal: Proposal, screen: Graph, user: User) -> Review:
    saved = graph_of(proposal)
    scope, live = scope_of(saved), live_graph(saved)
    screen = clean_graph(screen, scope)
    if proposal.state == State.APPLIED:
        return Review(scope, screen, screen, compare(screen, screen), [])
    editing = Editing(screen, scope, highest_number=saved.highest_card_number)
    if proposal.rebuild:
        editing.rebuild(read_graph(proposal.whole_graph), live=live)
    else:
        editing.apply(read_operations(proposal.operations))
    result = editing.graph
    problems = [*editing.problems, *_replaced_cards(proposal, screen, scope)]
    if proposal.state == State.REFUSED and not (proposal.operations or proposal.rebuild):
        problems += [Problem(each["code"], each["message"]) for each in proposal.problems]
    problems += [*_restarted_counts(live, result), *problems_saving(saved, result, scope, user)]
    return Review(scope, screen, result, compare(screen, result), problems)


def _replaced_cards(proposal: Proposal, screen: Graph, scope: Scope) -> Iterator[Problem]:
    """Unsaved cards in two tabs can have the same id, so an unsaved card is also identified by its field values."""
    named = [screen.by_id[card_id] for card_id in proposal.card_types if card_id in screen.by_id]
    unsaved = _unsaved_values(proposal, scope) if named else {}
    for card in named:
        values = unsaved.get(card.id, {})
        if card.type != proposal.card_types[card.id] or any(card.fields.get(name) != values[name] for name in values):
            yield Problem("replaced_card", _("This is no longer the card that the proposal was made for."), card.id)


def _unsaved_values(proposal: Proposal, scope: Scope) -> dict[str, Json]:
    """The valid fields of each card that was on the asker's screen, and not saved, when they asked."""
    run = Run.objects.filter(question__answers=proposal.message_id).first()
    if run is None:
        return {}
    version = (
        graph_of(proposal).versions.filter(created_at__lte=run.created_at).defer("document").order_by("number").last()
    )
    saved_ids = graph_in(version).by_id if version else {}
    screen = clean_graph(read_graph(run.screen), scope)
    cards = [card for card in screen.cards if card.id in proposal.card_types and card.id not in saved_ids]
    invalid = {(each.card, each.field) for each in blocking(find_problems(screen, scope))} if cards else set()
    return {
        card.id: {name: value for name, value in filled_fields(card).items() if (card.id, name) not in invalid}
        for card in cards
    }


def _restarted_counts(live: Graph, result: Graph) -> list[Problem]:
    before, after = ({card.id for card in graph.cards if card.type == Once.type} for graph in (live, result))
    if before <= after:
        return []
    message = _("The counts start again at this card. Members who passed the removed one can be rewarded again.")
    return [warning("counts_restart", message, card_id) for card_id in sorted(after - before)]


def describe_review(proposal: Proposal, screen: Graph, user: User) -> Json:
    saved, seen = graph_of(proposal), review(proposal, screen, user)
    allowed, live = may_edit(user, saved.server), live_graph(saved)
    cards = {card_id: Card(id=card_id, type=name) for card_id, name in proposal.card_types.items()} | seen.result.by_id
    unsaved, dropped = split_edits(live, seen.screen, seen.result)
    inherited = inherited_problems(seen.problems, seen.screen, seen.result, seen.scope)
    unfinished = dict.fromkeys(problem.card for problem in seen.problems if problem in inherited)
    return {
        **describe_diff(seen.diff, seen.scope),
        **with_places(seen.problems, cards, seen.screen),
        "rehearsal": rehearse(live, seen.result, seen.scope),
        "rebuild": proposal.rebuild,
        "state": proposal.state,
        "closed_by_you": proposal.closed_by_id == user.pk,
        "changes_nothing": not seen.diff,
        "may_edit": allowed,
        "can_apply": allowed and proposal.state == State.OPEN and bool(seen.diff) and not blocking(seen.problems),
        "unsaved": describe_diff(unsaved, seen.scope),
        "dropped": describe_diff(dropped, seen.scope),
        "unfinished": list(unfinished),
        "notices": notices_for(saved, seen.result),
        "version": saved.version,
        "graph": seen.result.as_json(),
    }


def with_places(problems: list[Problem], cards: Mapping[str, Card], screen: Graph) -> Json:
    """Adds each problem's card and field as the editor names them, since a person does not know the model's name for a
    new card.
    """

    def place(problem: Json) -> str:
        card = cards.get(problem["card"])
        card_type = card_types().get(card.type) if card else None
        if card is None or card_type is None:
            return ""
        is_new = card.id not in screen.by_id and problem["code"] != "missing_card"
        name = _("New card “%(card)s”") % {"card": card_type.label} if is_new else f"{card_type.label} ({card.id})"
        field = card_type.fields.get(problem["field"])
        return f"{name} · {field.label}" if field else name

    return {kind: [each | {"place": place(each)} for each in listed] for kind, listed in as_json(problems).items()}
