"""Each "Webhook received" card has a secret address. Only its hash is kept, so it is shown once."""

import hashlib
import json
import secrets
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.cards.webhook import WebhookReceived, name_of_key
from graphs.document.values import MAX_TEXT
from graphs.engine import runner
from graphs.language.events import NOBODY, WEBHOOK_RECEIVED, Event
from graphs.models import SavedGraph, Webhook
from graphs.runtime import live
from graphs.runtime.authority import authority_problems
from graphs.runtime.listening import versions_by_event
from graphs.runtime.live_graphs import graph_in, live_graph
from graphs.runtime.versions import scope_of
from tomori.core.errors import NotAllowed, Refused
from tomori.core.text import shorten
from tomori.servers.access import require_edit
from tomori.servers.configuration import lock_server
from tomori.teams.models import User

MAX_BODY_BYTES = 256 * 1024
CALLS_A_WINDOW, WINDOW = 60, timedelta(minutes=1)


class TooManyCalls(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def new_secret(saved: SavedGraph, card_id: str, *, by: User) -> str:
    """The earlier one stops working. Whoever has the address can set off its cards, so this takes the right to."""
    require_edit(by, saved.server)
    graph = live_graph(saved)
    if card_id not in graph.by_id or graph.by_id[card_id].type != WebhookReceived.type:
        raise Refused(_("Save the graph with this card first."))
    without_it = graph.with_parts((card for card in graph.cards if card.id != card_id), ())
    without_it = without_it.with_parts(without_it.cards, (link for link in graph.links if link.source != card_id))
    for problem in authority_problems(without_it, graph, scope_of(saved), by):
        raise NotAllowed(problem.message)
    secret = secrets.token_urlsafe(32)
    Webhook.objects.update_or_create(graph=saved, card=card_id, defaults={"secret_hash": _hashed(secret)})
    return secret


def webhook_with(secret: str) -> Webhook:
    """Raises `TooManyCalls` without taking a lock, so that a flood holds up nothing."""
    webhook = Webhook.objects.filter(secret_hash=_hashed(secret)).select_related("graph").first()
    if webhook is None:
        raise Http404
    _require_room(webhook)
    return webhook


def _require_room(webhook: Webhook) -> None:
    left = (webhook.window_began_at + WINDOW - timezone.now()).total_seconds()
    if left <= 0:
        webhook.window_began_at, webhook.calls_in_window = timezone.now(), 0
    elif webhook.calls_in_window >= CALLS_A_WINDOW:
        raise TooManyCalls(left)


@transaction.atomic
def receive(webhook: Webhook, body: Any, delivery_id: str) -> None:
    """A call that repeats a `delivery_id` starts no second run."""
    configuration = lock_server(webhook.graph.server_id)
    versions = configuration.get(versions_by_event).get(WEBHOOK_RECEIVED, ())
    version = next((each for each in versions if each.graph_id == webhook.graph_id), None)
    trigger = version and runner.compiled(graph_in(version)).cards.get(webhook.card)
    current = Webhook.objects.filter(pk=webhook.pk).first()
    if not (version and current and isinstance(trigger, WebhookReceived)):
        raise Http404
    _require_room(current)
    current.calls_in_window += 1
    current.save(update_fields=["window_began_at", "calls_in_window"])
    values = {name_of_key(key): _text_at(key, body) for key in trigger.keys or ()}
    event = Event(WEBHOOK_RECEIVED, NOBODY, values, text=webhook.card)
    live.run_in(configuration, version, f"webhook:{webhook.pk}:{delivery_id or uuid4()}", event)


def _text_at(key: str, data: Any) -> str:
    for word in [key] if isinstance(data, dict) and key in data else key.split("."):
        if isinstance(data, list):
            data = data[int(word)] if word.isascii() and word.isdigit() and int(word) < len(data) else None
        else:
            data = data.get(word) if isinstance(data, dict) else None
    return shorten(
        data if isinstance(data, str) else "" if data is None else json.dumps(data, ensure_ascii=False), MAX_TEXT
    )
