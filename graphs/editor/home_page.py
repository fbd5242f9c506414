from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.editor.flags import flags_in
from graphs.models import AlertChannel
from graphs.runtime.alerts import trouble_with
from graphs.runtime.live_graphs import graphs_switched_on
from tomori.core.text import grouped
from tomori.servers.configuration import configuration_of
from tomori.servers.home import Feature, Figure, Trouble, activity_begins, first_few
from tomori.servers.snapshot import Snapshot

MAX_CARDS_LISTED = 8


def broken_cards(snapshot: Snapshot) -> Iterator[Trouble]:
    flags = flags_in(snapshot)
    for flag in islice(flags, MAX_CARDS_LISTED):
        yield Trouble(f"{flag.graph_title}: {flag.message}", _("Open the card"), f"{flag.editor_url}?card={flag.card}")
    if more := sum(1 for _flag in flags):
        text = _("More cards that cannot work: %(count)s.") % {"count": grouped(more)}
        yield Trouble(text, _("Graphs"), reverse("graphs", args=[snapshot.server.pk]))


def failed_runs(snapshot: Snapshot) -> Iterator[Trouble]:
    server = snapshot.server
    log = reverse("run_log", args=[server.pk])
    if count := server.graph_runs.filter(failed_at__gte=timezone.now() - timedelta(days=1)).count():
        text = _("Runs that failed in the last 24 hours: %(count)s. Each names its cause.") % {"count": grouped(count)}
        yield Trouble(text, _("Run log"), f"{log}?failed=on", "warning")
    if (alerts := AlertChannel.objects.filter(server=server).first()) and (cause := trouble_with(alerts, snapshot)):
        yield Trouble(_("Failures cannot be reported in Discord. %(cause)s") % {"cause": cause}, _("Run log"), log)


def graphs(snapshot: Snapshot) -> Iterator[Feature]:
    running = configuration_of(snapshot.server.pk).get(graphs_switched_on)
    names = [saved.title for saved, graph in running.items() if graph.cards]
    detail = first_few(names) or _("Start from a template, or ask the assistant.")
    yield Feature(_("Graphs"), bool(names), detail, reverse("graphs", args=[snapshot.server.pk]))


def runs(snapshot: Snapshot) -> Iterator[Figure]:
    yield Figure(_("Runs of graphs"), snapshot.server.graph_runs.filter(at__gte=activity_begins()).count())


troubles = [broken_cards, failed_runs]
features = [graphs]
figures = [runs]
