"""Runs one turn: reads the channel, asks the model, and commits the reply together with what it remembers."""

import logging
import time
from dataclasses import dataclass, replace

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from memory.chat import tools, turns, undo
from memory.chat.allowances import refund
from memory.chat.conversing import CutOff, converse
from memory.chat.models import Turn
from memory.chat.paying import OwnKeyUnusable, endpoint_for_chat, is_the_keys_fault
from memory.chat.places import Place, place_of
from memory.chat.replies import language_of, send_reply
from memory.chat.scene import Scene, gather
from memory.chat.sources import is_withdrawn
from memory.chat.transcript import read_transcript, was_edited
from memory.documents.citing import citations_for
from memory.recall import Reader
from proxy.links import LinkUnconfirmed, confirm_links
from proxy.locks import channel_lock
from tomori.accounts.models import Privacy
from tomori.discord import rest
from tomori.llm.calls import Endpoint, ModelError
from tomori.llm.models import Payer, Usage
from tomori.servers.configuration import checked_once

logger = logging.getLogger(__name__)

CHECK_SECONDS = 0.5
RENEW_SECONDS = 5


class Dropped(Exception):
    """This worker no longer holds the turn, or the turn should no longer be answered."""


class Outdated(Exception):
    """The message was edited, or someone whom the prompt drew on has become more private."""


@dataclass
class Heartbeat:
    """Called while the model works: notices an interruption, and keeps the lease and the typing going."""

    turn: Turn
    renewed: float = 0
    checked: float = 0

    def __call__(self, _reasoning: str) -> None:
        if time.monotonic() - self.checked > CHECK_SECONDS:
            self.check()

    def check(self) -> None:
        self.checked = time.monotonic()
        is_due = time.monotonic() - self.renewed > RENEW_SECONDS
        if not (self.turn.renew(turns.LEASE) if is_due and self.renewed else self.turn.held().exists()):
            raise Dropped
        if is_due:
            self.renewed = time.monotonic()
            rest.show_typing(self.turn.channel_id)


def answer_next(channel_id: int) -> None:
    if (turn := turns.claim_next(channel_id)) is None:
        return
    if place := place_of(turn.server_id):
        turn.server = place.server
    with translation.override(language_of(turn.server)):
        endpoint = None
        try:
            endpoint = endpoint_for_chat(turn.account_id, turn.server)
            _answer(turn, endpoint, place)
        except Dropped:
            with channel_lock(channel_id):
                if turn.held().exists():
                    turns.end(turn, Turn.State.DROPPED)
        except Outdated:
            with channel_lock(channel_id):
                if turn.held().exists():
                    turns.start_again(turn)
        except CutOff as error:
            fail(turn, error.cause, _("Sorry, my answer was cut off. Please try again, or ask for something shorter."))
        except ModelError as error:
            # An endpoint's own words can quote the prompt, and with it somebody's memories. Only the cause is kept.
            if isinstance(error, OwnKeyUnusable) or (endpoint and endpoint.payer == Payer.HOST):
                text = _(
                    "Sorry, I could not answer that on your own API key. Check or remove it with `/personal api-key`."
                )
                fail(turn, _("A call on a member's own key failed."), text if is_the_keys_fault(error) else "")
            else:
                fail(turn, error.cause)
        except Exception:
            logger.exception("%s failed", turn)
            fail(turn, _("Something went wrong on our side. The operator's log has the details."))
    if not Turn.objects.filter(pk=turn.pk).exists():
        # The speaker erased their data during the call, and its usage was recorded after the erasure.
        Usage.objects.filter(account_id=turn.account_id, at__gte=turn.queued_at).update(account_id=None)


def fail(turn: Turn, cause: str, apology: str = "") -> None:
    """The cause is for the dashboard, and the apology for Discord."""
    with channel_lock(turn.channel_id):
        if turn.held().select_for_update().first():
            turns.end(turn, Turn.State.FAILED, error=cause)
            refund(turn)
            send_reply(turn, apology or _("Sorry, I could not answer that. Please try again in a while."))


def _answer(turn: Turn, endpoint: Endpoint, place: Place | None) -> None:
    if place is None:
        raise Dropped
    (heartbeat := Heartbeat(turn)).check()
    reader, turn.read_at = _reader(turn, endpoint, place), timezone.now()
    transcript = read_transcript(turn)
    undo.undo_unconfirmed()
    with checked_once([turn.server_id] if turn.server_id else []):
        scene = gather(place, transcript, reader, turn.heard_before_at) if transcript else None
    if scene is None:
        raise Dropped

    def check() -> None:
        heartbeat.check()
        _check_sources(turn, scene)

    text, wanted = converse(scene, endpoint, watch=heartbeat, before_asking=check)
    # An edit's gateway event may not have arrived yet, and memories must not be saved from the old text.
    if wanted and was_edited(scene.line.message):
        raise Outdated
    with channel_lock(turn.channel_id):
        place = place_of(turn.server_id)
        if not turn.held().select_for_update().first() or not place or not place.chats_in(turn.channel_id):
            raise Dropped
        if (privacy := place.privacy_of(scene.line.speaker)) == Privacy.FULL:
            raise Dropped
        _check_sources(turn, scene)
        outcomes = (writer := tools.Writer(scene, privacy)).run(wanted)
        sources = None if scene.sources is None else sorted(scene.sources)
        turn.held().update(sources=sources, read_at=turn.read_at, recalled=tools.handles_in(scene))
        turns.end(turn, Turn.State.ANSWERED)
        if confirmation := send_reply(turn, text, outcomes, citations_for(text, scene.line.text, scene.excerpts)):
            undo.record(turn, writer.changes, confirmation)


def _reader(turn: Turn, endpoint: Endpoint, place: Place) -> Reader:
    reader = Reader(turn.server_id, turn.channel_id, endpoint.payer, place.team_id, turn.account_id)
    if endpoint.payer != Payer.HOST or place.server is None:
        return reader
    # An account's own key may get its members' memories. A repost needs no check: PluralKit has just confirmed it.
    try:
        if turn.message_id == turn.line_id:
            confirm_links(turn.account_id)
    except LinkUnconfirmed:
        return reader
    return replace(reader, is_link_confirmed=True)


def _check_sources(turn: Turn, scene: Scene) -> None:
    if turn.read_at and is_withdrawn(scene.sources, turn.read_at):
        raise Outdated
