"""Finds runs, and the uses of commands that ran no graph. A search never tells what its reader may not see."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from graphs.models import CommandUse, GraphRun, RunEffect, SavedGraph
from graphs.runtime.anonymity import CONFIDENTIAL, CONFIDENTIAL_USE
from graphs.runtime.failed_runs import NOT_DELIVERED
from tomori.servers.members import find_members
from tomori.servers.models import Server
from tomori.web.api import MAX_ID


@dataclass(frozen=True)
class Search:
    server: Server
    # An id, a mention, or part of a name that they have now or had then.
    member: str = ""
    graph: SavedGraph | None = None
    card: str = ""
    # Whatever went wrong, which includes what was skipped or refused.
    failed: bool = False
    failed_since: datetime | None = None
    for_editor: bool = False

    @property
    def name(self) -> str:
        return self.member.strip().strip("<@!>")

    @property
    def account_id(self) -> int | None:
        text = self.name
        return int(text) if text.isascii() and text.isdigit() and len(text) < 20 and int(text) <= MAX_ID else None


def find_runs(search: Search) -> QuerySet[GraphRun]:
    """Newest first."""
    runs, effects = search.server.graph_runs.order_by("-pk"), RunEffect.objects.filter(run=OuterRef("pk"))
    withheld = Q(anonymous=True) if search.for_editor else CONFIDENTIAL
    if search.name:
        # Their own, and those of others that did something to them.
        member = _member_in(search)
        runs = runs.exclude(withheld).filter(member | Q(Exists(effects.filter(member))))
    if search.graph:
        runs = runs.filter(version__graph=search.graph)
    if search.card:
        effects = effects.filter(card=search.card)
        runs = runs.filter(Q(path__icontains=f'["{search.card}",') & ~withheld | Q(Exists(effects)))
    if search.failed:
        failed = Q(failed=True) | Q(delivery__state__in=NOT_DELIVERED)
        troubled = Q(Exists(effects.filter(failed | ~Q(skipped="") | Q(ended_chain=True)))) | Q(reached_limit=True)
        # For one card, it lists the runs that its count of failures stands for.
        runs = runs.filter(Exists(effects.filter(failed)) if search.card else troubled)
    return runs.filter(failed_at__gte=search.failed_since) if search.failed_since else runs


def find_uses(search: Search) -> QuerySet[CommandUse]:
    """Newest first."""
    uses = search.server.command_uses.order_by("-pk")
    if search.name:
        uses = uses.exclude(Q(anonymous=True) if search.for_editor else CONFIDENTIAL_USE).filter(_member_in(search))
    if search.graph:
        uses = uses.filter(graph=search.graph)
    if search.failed:
        uses = uses.exclude(outcome=CommandUse.Outcome.ANSWERED)
    return uses.none() if search.card or search.failed_since else uses


def _member_in(search: Search) -> Q:
    named_then = Q(member_name__icontains=search.name)
    if search.account_id is not None:
        return named_then | Q(account_id=search.account_id)
    return named_then | Q(account_id__in=find_members(search.server, search.name).values("account_id"))
