"""Reports failed runs in a channel that an editor chose. A report belongs to no run, so its own failure causes none."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, Max, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.cards.messages import SendMessage
from graphs.document.failures import failure_in_words
from graphs.document.problems import blocking
from graphs.document.scope import Scope
from graphs.language.catalogue import card_types
from graphs.language.value_effects import Failure
from graphs.models import AlertChannel, GraphRun, RunEffect
from graphs.runtime.live_graphs import graph_in
from tomori.core.text import grouped
from tomori.discord import outbox
from tomori.discord.markdown import escape_name
from tomori.discord.messages import MAX_CONTENT, message_body
from tomori.discord.models import OutboxItem
from tomori.discord.refusals import explain
from tomori.discord.slash import language_for
from tomori.servers.access import require_edit
from tomori.servers.configuration import lock_server
from tomori.servers.models import Server
from tomori.servers.snapshot import Snapshot, snapshot_in
from tomori.teams.models import User

QUIET_TIME = timedelta(minutes=10)
MAX_CARDS_LISTED = 5


def channel_problem(channel_id: int, snapshot: Snapshot) -> str:
    problems = SendMessage.channel.check(channel_id, Scope(snapshot, "reward"))
    return next((problem.message for problem in blocking(problems)), "")


def trouble_with(alerts: AlertChannel, snapshot: Snapshot) -> str:
    """Why reports do not arrive."""
    return channel_problem(alerts.channel_id, snapshot) or (explain(alerts.item) if alerts.item else "")


def choose_channel(server: Server, channel_id: int | None, *, by: User) -> None:
    """Only what fails from now on is reported there."""
    require_edit(by, server)
    chosen, now = AlertChannel.objects.filter(server=server), timezone.now()
    if channel_id is None:
        chosen.delete()
    elif not chosen.filter(channel_id=channel_id).exists():
        fresh = {"channel_id": channel_id, "reported_until": now, "quiet_until": now, "item": None}
        AlertChannel.objects.update_or_create(server=server, defaults=fresh)


def _due() -> QuerySet[AlertChannel]:
    """While a report is unsent, as in an outage, no other queues up behind it."""
    failed = GraphRun.objects.filter(server=OuterRef("server"), failed_at__gt=OuterRef("reported_until"))
    unsent = OutboxItem.objects.filter(pk=OuterRef("item"), settled_at=None)
    served = AlertChannel.objects.filter(server__team__isnull=False, server__has_bot=True)
    return served.filter(Exists(failed), ~Exists(unsent), quiet_until__lte=timezone.now())


def servers_with_failures_to_report() -> list[int]:
    return list(_due().values_list("server", flat=True))


@transaction.atomic
def report_failures(server_id: int) -> None:
    """Runs fail under the same lock, so each is in exactly one report."""
    configuration = lock_server(server_id)
    if (alerts := _due().filter(server=server_id).first()) is None:
        return
    server, now, stored = configuration.server, timezone.now(), AlertChannel.objects.filter(server=server_id)
    stored.update(quiet_until=now + QUIET_TIME)
    # Discord blocks a bot that it has to refuse too often. These failures wait for a later report.
    if channel_problem(alerts.channel_id, snapshot_in(configuration)):
        return
    with translation.override(language_for(server.locale)):
        text = _report(server, server.graph_runs.filter(failed_at__gt=alerts.reported_until))
    item = outbox.send_message(f"failures:{server_id}:{now.timestamp()}", server, alerts.channel_id, message_body(text))
    stored.update(reported_until=now, item=item)


def _report(server: Server, runs: QuerySet[GraphRun]) -> str:
    """Anyone may be reading that channel, so it names no member and holds nothing that one wrote."""
    count = runs.count()
    text = ngettext("⚠️ **%(count)s run failed.**", "⚠️ **%(count)s runs failed.**", count) % {"count": grouped(count)}
    last = _("Run log: %(link)s") % {"link": f"<{settings.PUBLIC_URL}{reverse('run_log', args=[server.pk])}?failed=on>"}
    for line in _lines(runs):
        if len(f"{text}\n{line}\n{last}") <= MAX_CONTENT:
            text += f"\n{line}"
    return f"{text}\n{last}"


def _lines(runs: QuerySet[GraphRun]) -> Iterator[str]:
    """One for each card, those that failed most first, and one for each graph that reached a limit."""
    by_card = RunEffect.objects.filter(run__in=runs, failed=True).values("run__version__graph", "card")
    cards = by_card.annotate(times=Count("run", distinct=True), latest=Max("pk")).order_by("-times", "-latest")
    for group in cards[:MAX_CARDS_LISTED]:
        record = RunEffect.objects.select_related("run__version__graph", "delivery").get(pk=group["latest"])
        card = graph_in(record.run.version).by_id[record.card]
        yield _line(record.run, f"{card_types()[card.type].label} ({card.id}): {_cause(record)}", group["times"])
    stopped = runs.filter(reached_limit=True).values("version__graph").annotate(times=Count("pk"), latest=Max("pk"))
    for each in stopped.order_by("-times")[:MAX_CARDS_LISTED]:
        yield _line(runs.get(pk=each["latest"]), _("One event caused too many actions."), each["times"])


def _line(run: GraphRun, what: str, times: int) -> str:
    title, link = run.version.graph.title, settings.PUBLIC_URL + reverse("run", args=[run.server_id, run.pk])
    return f"- **{escape_name(title)}**{f' ({grouped(times)}×)' if times > 1 else ''} · {escape_name(what)} <{link}>"


def _cause(record: RunEffect) -> str:
    if record.kind == Failure.name:
        return failure_in_words(record.details["code"], record.details["about"])
    if sent := record.delivery:
        # Discord's own words can repeat what it was sent, so its code stands in for them.
        code = _("error %(code)s") % {"code": sent.error_code or "?"}
        return explain(OutboxItem(kind=sent.kind, state=sent.state, error_code=sent.error_code, error=code))
    return _("A role or channel that it uses is gone, or out of the bot's reach.")
