"""What a message from the composer does: run a built-in, steer the sender's run, or start one."""

from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Count, Q, Sum
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from assistant import runs, steering
from assistant.conversations import agent_of, lock_team
from assistant.models import Conversation, Run
from assistant.tasks import answer_question
from commands.agents import commands_of, skills_by_command
from commands.composer import Typed, read_message
from graphs.document.graph import Graph, Json
from graphs.models import SavedGraph
from graphs.runtime.versions import reward_graph_of
from tomori.core.errors import Conflict, Refused
from tomori.core.masking import mask
from tomori.core.queueing import wake
from tomori.llm.endpoints import stored_keys
from tomori.servers.access import may_edit
from tomori.servers.models import Server
from tomori.teams.models import User


@dataclass(frozen=True)
class Sent:
    run: Run
    steered: bool


def graph_open_in(server: Server, *, command: str | None, graph_id: int | None) -> SavedGraph:
    if graph_id:
        return get_object_or_404(server.graphs, pk=graph_id)
    if command:
        return get_object_or_404(server.graphs, kind=SavedGraph.Kind.COMMAND, name=command.removeprefix("/"))
    return reward_graph_of(server)


def read_typed(conversation: Conversation, text: str) -> Typed:
    if not text.lstrip().startswith("/"):
        return Typed()
    return read_message(text, commands_of(agent_of(conversation)), skills_by_command(conversation.team))


@transaction.atomic
def send(
    conversation: Conversation, text: str, typed: Typed, *, by: User, saved: SavedGraph, screen: Graph, steers: bool
) -> Sent:
    """With `steers`, the text was meant for a run under way, and must not start another."""
    lock_team(conversation.team_id)
    # The conversation is stored and the whole team reads it, so a key pasted into it is masked.
    keys = stored_keys(conversation.team)
    text, typed = mask(text, keys), replace(typed, subject=mask(typed.subject, keys))
    if run := steering.steer(conversation, by=by, text=text):
        return Sent(run, steered=True)
    if steers:
        raise Conflict(_("The assistant finished before this arrived. Send it again to ask it as a new question."))
    if screen.kind != saved.kind:
        raise Refused(_("The graph on screen must be of kind “%(kind)s”.") % {"kind": saved.kind})
    run = runs.start_run(conversation, asker=by, text=text, saved=saved, screen=screen, typed=typed)
    _reserve_card_ids(saved, screen, by)
    wake(answer_question, run.pk)
    return Sent(run, steered=False)


def _reserve_card_ids(saved: SavedGraph, screen: Graph, by: User) -> None:
    """A proposal may name an unsaved card, so an editor that is opened later must not give its id to another."""
    number = screen.highest_card_number()
    if number > saved.highest_card_number and may_edit(by, saved.server):
        SavedGraph.objects.filter(pk=saved.pk, highest_card_number__lt=number).update(highest_card_number=number)


def usage_of(conversation: Conversation) -> Json:
    rows = conversation.team.usage.filter(conversation_id=conversation.pk).values("model").order_by("model")
    models = rows.annotate(
        calls=Count("pk"),
        tokens_in=Sum("input_tokens"),
        tokens_out=Sum("output_tokens"),
        cost=Sum("credits"),
        estimates=Count("pk", filter=Q(estimated=True)),
    )
    return {"built_in": "usage", "models": list(models), "dashboard": reverse("usage", args=[conversation.team.slug])}
