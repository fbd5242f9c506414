"""A proposal is stored open, and only a person applies it, discards it or asks again."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from assistant.answers import Findings
from assistant.changes import announce_change
from assistant.conversations import may_close
from assistant.models import Message, Proposal
from assistant.reviews import graph_of, review, with_places
from graphs.document.graph import Graph
from graphs.document.problems import InvalidGraph, blocking
from graphs.models import SavedGraph
from graphs.runtime.versions import StaleVersion, save_graph
from tomori.core.errors import Conflict, NotAllowed, Refused
from tomori.servers.access import require_edit, servers_of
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
        **with_places(findings.problems, findings.cards, screen),
    )


@transaction.atomic
def apply_proposal(proposal: Proposal, screen: Graph, *, based_on: int, by: User) -> Graph:
    saved = graph_of(proposal)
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
    announce_change(proposal.message.conversation, proposal.message.question_id)


def discard(proposal: Proposal, *, by: User) -> None:
    if not may_close(by, proposal):
        raise NotAllowed(_("Only the person who asked, or someone who may change this server, can discard this."))
    close(proposal, State.DISCARDED, by=by)


def ask_again(answer: Message, *, by: User) -> str:
    """Returns the question with what was added during its run. Closes the answer's proposal, if this person may."""
    proposals = Proposal.objects.filter(message=answer, state=State.OPEN)
    if (proposal := proposals.first()) and may_close(by, proposal):
        proposals.update(state=State.SUPERSEDED, closed_by=by)
        announce_change(answer.conversation, answer.question_id)
    if answer.question is None:
        return ""
    added = answer.question.answers.filter(kind=Message.Kind.STEERING).values_list("text", flat=True)
    return "\n".join([answer.question.text, *added])
