"""A team has one run at a time. A worker holds the run by a lease, and can write nothing after losing the lease."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.http import Http404
from django.utils import translation
from django.utils.translation import gettext as _

from assistant.changes import active_run, announce_change
from assistant.conversations import announce_list
from assistant.models import Conversation, Message, Run, Step
from commands.composer import Typed
from graphs.document.graph import Graph
from graphs.models import SavedGraph
from tomori.core.errors import Conflict
from tomori.core.push import announce
from tomori.core.text import Label, shorten
from tomori.teams.models import User

LEASE = timedelta(seconds=15)
# A tool may wait on Discord, and cannot renew the lease while it does.
TOOL_LEASE = timedelta(seconds=60)
RENEW_SECONDS = 1
MAX_LIVE_REASONING = 20_000
# Pages show only the end of the reasoning.
MAX_PUSHED_REASONING = 1000


class RunOver(Exception):
    """Someone stopped the run, or its lease expired and the recovery job ended it."""


def start_run(
    conversation: Conversation, *, asker: User, text: str, saved: SavedGraph, screen: Graph, typed: Typed | None = None
) -> Run:
    """Call it in a transaction that holds `lock_team`."""
    if busy := active_run(conversation.team_id):
        raise Conflict(
            _("The assistant is working for %(name)s. Send this when it is done.") % {"name": busy.asker.name}
        )
    still_there = Conversation.objects.filter(pk=conversation.pk)
    if not still_there.exists():
        raise Http404
    if not conversation.title and still_there.filter(title="").update(title=shorten(" ".join(text.split()), 80)):
        announce_list(conversation.team_id)
    question = conversation.messages.create(kind=Message.Kind.QUESTION, author=asker, text=text)
    announce_change(conversation, question.pk)
    return conversation.runs.create(
        team=conversation.team,
        question=question,
        asker=asker,
        graph=saved,
        screen=screen.as_json(),
        command=typed.command if typed else "",
        subject=typed.subject if typed else "",
        language=translation.get_language() or "",
    )


def claim_run(run_id: int) -> Run | None:
    """Leases the run. Returns None if it is over or was leased before, so that a run never starts twice."""
    related = ("team", "conversation__agent", "question", "asker", "graph__server")
    run = Run.objects.select_related(*related).filter(pk=run_id, lease_until=None).first()
    if not (run and run.take(LEASE)):
        return None
    run.conversation.team = run.team
    return run


def _renew(run: Run, lease: timedelta = LEASE, **changes: object) -> None:
    if not run.renew(lease, **changes):
        raise RunOver


@contextmanager
def while_active(run: Run, *, lease: timedelta = LEASE) -> Iterator[None]:
    """A transaction that renews the lease and announces its changes.

    Raises `RunOver` if the run is no longer active.
    """
    with transaction.atomic():
        _renew(run, lease, reasoning="")
        yield
        announce_change(run.conversation, run.question_id)


def finish(run: Run) -> None:
    """Call it inside `while_active`, so that the last message and the free team are seen together."""
    Run.objects.filter(pk=run.pk).update(active=False)


def fail(run: Run, reason: Label) -> None:
    """Report in the conversation and free the team, unless the run is over already."""
    with transaction.atomic(), translation.override(run.language):
        if Run.objects.filter(pk=run.pk, active=True).update(active=False, reasoning=""):
            unfinished = run.steps.filter(state__in=[Step.State.WAITING, Step.State.RUNNING])
            unfinished.update(state=Step.State.FAILED, result=str(reason))
            run.conversation.messages.create(kind=Message.Kind.FAILURE, question_id=run.question_id, text=str(reason))
            announce_change(run.conversation, run.question_id)


def report_if_deleted(run: Run) -> None:
    """Deleting a custom command also deletes its graph, and any run on that graph."""
    if not Run.objects.filter(pk=run.pk).exists() and Message.objects.filter(pk=run.question_id).exists():
        reason = _("The graph that this was about has been deleted.")
        run.conversation.messages.create(kind=Message.Kind.FAILURE, question_id=run.question_id, text=reason)
        announce_change(run.conversation, run.question_id)


def show_notice(run: Run, notice: str) -> None:
    with while_active(run):
        Run.objects.filter(pk=run.pk).update(notice=notice)


class Watch:
    """While the model answers: keeps the lease, notices Stop, and shows the reasoning so far."""

    def __init__(self, run: Run) -> None:
        self.run, self.shown, self.renewed_at = run, "", time.monotonic()

    def __call__(self, reasoning: str) -> None:
        is_new = reasoning != self.shown
        if is_new or time.monotonic() - self.renewed_at > RENEW_SECONDS:
            _renew(self.run, reasoning=reasoning[-MAX_LIVE_REASONING:])
            self.shown, self.renewed_at = reasoning, time.monotonic()
        if is_new:
            announce(
                self.run.team_id,
                "reasoning",
                conversation=self.run.conversation_id,
                reasoning=reasoning[-MAX_PUSHED_REASONING:],
            )
