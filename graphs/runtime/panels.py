"""Keeps each Panel card's message posted, and up to date with the card and with the values that it shows."""

import hashlib
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from graphs.engine import runner
from graphs.engine.obstacles import obstacle_to
from graphs.language.events import NOBODY, PANEL, Event
from graphs.language.facts import SNAPSHOT
from graphs.language.message_effects import PostMessage
from graphs.models import Panel, PostedMessage
from graphs.runtime.listening import versions_by_event
from graphs.runtime.live_graphs import graph_in
from graphs.runtime.posted_messages import note_components
from graphs.runtime.runs import facts_for
from tomori.discord import outbox, provisional_ids
from tomori.discord.models import OutboxItem
from tomori.servers.configuration import Configuration, lock_server

Kind, State = OutboxItem.Kind, OutboxItem.State

# So that another bot which deletes it is not answered in a loop.
POST_AGAIN_AFTER = timedelta(seconds=30)
UNKNOWN_MESSAGE = 10008


def stale_panels() -> QuerySet[Panel]:
    return Panel.objects.filter(is_stale=True, server__has_bot=True, server__shadow_since=None)


@transaction.atomic
def refresh(server_id: int) -> None:
    configuration = lock_server(server_id)
    for panel in stale_panels().filter(server=server_id).select_related("item").order_by("pk"):
        _refresh(panel, configuration)


def _refresh(panel: Panel, configuration: Configuration) -> None:
    versions = configuration.get(versions_by_event).get(PANEL, ())
    version, event = (
        next((each for each in versions if each.graph_id == panel.graph_id), None),
        Event(PANEL, NOBODY, text=panel.card),
    )
    panel.is_stale = False
    if version is None or not runner.triggered_by(graph_in(version), event):
        _take_down(panel, configuration)
        panel.save() if panel.is_in_graph else panel.delete()
        return
    facts = facts_for(configuration, version, event, timezone.now())
    (wanted,) = runner.run(graph_in(version), event, facts).path[0].effects
    if isinstance(wanted, PostMessage) and not wanted.is_empty and not obstacle_to(wanted, facts[SNAPSHOT]):
        _bring_up_to_date(panel, wanted, configuration)
    panel.save()


def _bring_up_to_date(panel: Panel, wanted: PostMessage, configuration: Configuration) -> None:
    item, now = panel.item, timezone.now()
    if item and item.state in (State.FAILED, State.WITHHELD):
        panel.fingerprint = ""
        if item.kind == Kind.SEND_MESSAGE or item.error_code == UNKNOWN_MESSAGE:
            panel.message_id = None
    if panel.message_id and panel.channel_id != wanted.channel:
        _take_down(panel, configuration)
    if panel.message_id is None and panel.posted_at and now - panel.posted_at < POST_AGAIN_AFTER:
        panel.is_stale = True
        return
    wanted = replace(wanted, message_id=panel.message_id or provisional_ids.new_id())
    body, server, key = wanted.body(), configuration.server, f"panel:{uuid4()}"
    fingerprint = hashlib.sha256(repr(body).encode()).hexdigest()
    if panel.message_id is None:
        panel.item, panel.posted_at = (
            outbox.send_message(key, server, wanted.channel, body, makes=wanted.message_id),
            now,
        )
    elif fingerprint != panel.fingerprint:
        whole = {"embeds": [], "components": [], **body}
        panel.item = outbox.edit_message(key, server, wanted.channel, panel.message_id, whole, None)
    else:
        return
    panel.message_id, panel.channel_id, panel.fingerprint = wanted.message_id, wanted.channel, fingerprint
    note_components(wanted, panel.graph_id)


def _take_down(panel: Panel, configuration: Configuration) -> None:
    if panel.message_id and panel.channel_id:
        key, message = f"panel:{uuid4()}", str(panel.message_id)
        outbox.in_channel(key, Kind.DELETE_MESSAGE, configuration.server, panel.channel_id, message=message)
        PostedMessage.objects.filter(pk=panel.message_id).delete()
    panel.message_id = panel.posted_at = panel.item = None


def take_down_all(graph_id: int, configuration: Configuration) -> None:
    """Before the graph is deleted."""
    for panel in Panel.objects.filter(graph=graph_id):
        _take_down(panel, configuration)
