"""A proposal is reviewed against the graph on screen, and only a person applies it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from assistant.answers import Findings
from assistant.conversations import announce_change
from assistant.models import Message, Proposal
from graphs.catalogue import card_types
from graphs.cleaning import clean_graph
from graphs.diff import Diff, compare, describe_diff
from graphs.document import Card, Graph, Json, read_graph
from graphs.models import SavedGraph
from graphs.notices import notices_for
from graphs.operations import Editing, read_operations
from graphs.problems import InvalidGraph, Problem, as_json, blocking
from graphs.rehearsal import rehearse
from graphs.scope import Scope
from graphs.versions import StaleVersion, live_graph, problems_saving, save_graph, scope_of
from tomori.errors import Conflict, Refused
from tomori.servers.access import may_edit, require_edit, servers_of
from tomori.teams.models import User

State = Proposal.State


def proposal_for(user: User, proposal_id: int) -> Proposal:
    ours = Proposal.objects.filter(message__conversation__team__members=user, graph__server__in=servers_of(user))
    return get_object_or_404(ours.select_related("graph__server__team", "message__conversation"), pk=proposal_id)


def store_proposal(message: Message, saved: SavedGraph, screen: Graph, findings: Findings) -> Proposal:
    refs = {each.get("ref") for each in findings.operations}
    named = {each.get(key) for each in findings.operations for key in ("card", "from", "to")} - refs
    return Proposal.objects.create(
        message=message,
        graph=saved,
        operations=findings.operations,
        whole_graph=findings.whole_graph,
        card_types={card.id: card.type for card in screen.cards if card.id in named},
        state=State.REFUSED if findings.blocks else State.OPEN,
        **_placed(findings.problems, findings.cards, screen),
    )


def _placed(problems: list[Problem], cards: Mapping[str, Card], screen: Graph) -> Json:
    """Each with where it is, in the editor's words. The model's own name for a new card means nothing to a person."""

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


@dataclass(frozen=True)
class Review:
    scope: Scope
    screen: Graph
    result: Graph
    diff: Diff
    problems: list[Problem]


def review(proposal: Proposal, screen: Graph, user: User) -> Review:
    saved = proposal.graph
    scope = scope_of(saved)
    screen = clean_graph(screen, scope)
    editing = Editing(screen, scope, highest_number=saved.highest_card_number)
    if proposal.rebuild:
        editing.rebuild(read_graph(proposal.whole_graph))
    else:
        editing.apply(read_operations(proposal.operations))
    result = editing.graph
    misfits = editing.problems + _replaced_cards(proposal, screen)
    if proposal.state == State.REFUSED and not (proposal.operations or proposal.rebuild):
        misfits += [Problem(each["code"], each["message"]) for each in proposal.problems]
    return Review(scope, screen, result, compare(screen, result), misfits + problems_saving(saved, result, scope, user))


def _replaced_cards(proposal: Proposal, screen: Graph) -> list[Problem]:
    """Two teammates' unsaved cards can have the same id."""
    return [
        Problem("replaced_card", _("This is no longer the card that the proposal was made for."), card_id)
        for card_id, card_type in proposal.card_types.items()
        if card_id in screen.by_id and screen.by_id[card_id].type != card_type
    ]


def describe_review(proposal: Proposal, screen: Graph, user: User) -> Json:
    saved, seen = proposal.graph, review(proposal, screen, user)
    allowed, live = may_edit(user, saved.server), live_graph(saved)
    named = {card_id: Card(id=card_id, type=name) for card_id, name in proposal.card_types.items()}
    return {
        **describe_diff(seen.diff, seen.scope),
        **_placed(seen.problems, named | seen.result.by_id, seen.screen),
        "rehearsal": rehearse(live, seen.result, seen.scope),
        "rebuild": proposal.rebuild,
        "state": proposal.state,
        "changes_nothing": not seen.diff,
        "may_edit": allowed,
        "can_apply": allowed and proposal.state == State.OPEN and bool(seen.diff) and not blocking(seen.problems),
        "unsaved": describe_diff(compare(live, seen.screen), seen.scope),
        "notices": notices_for(saved, seen.result),
        "version": saved.version,
        "graph": seen.result.as_json(),
    }


@transaction.atomic
def apply_proposal(proposal: Proposal, screen: Graph, *, based_on: int, by: User) -> Graph:
    saved = proposal.graph
    require_edit(by, saved.server)
    if based_on != saved.version:
        raise StaleVersion(saved)
    seen = review(proposal, screen, by)
    if proposal.state in (State.OPEN, State.REFUSED) and blocking(seen.problems):
        raise InvalidGraph(seen.problems)
    close(proposal, State.APPLIED, by=by)
    if not seen.diff:
        raise Refused(_("This proposal would change nothing."))
    question = proposal.message.question
    return save_graph(saved, seen.result, based_on=based_on, by=by, note=f"✨ {question.text if question else ''}")


def close(proposal: Proposal, state: Proposal.State, *, by: User) -> None:
    if not Proposal.objects.filter(pk=proposal.pk, state=State.OPEN).update(state=state, closed_by=by):
        raise Conflict(_("This proposal is no longer open."))
    announce_change(proposal.message.conversation)


def supersede(answer: Message, *, by: User) -> None:
    """For "Ask again": the answer that it replaces no longer offers Apply."""
    Proposal.objects.filter(message=answer, state=State.OPEN).update(state=State.SUPERSEDED, closed_by=by)
    announce_change(answer.conversation)
