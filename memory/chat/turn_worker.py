"""Runs one turn: reads the channel, asks the model, and commits the reply together with what it remembers."""

import contextlib
import logging
import re
import time
from dataclasses import dataclass, replace

from django.utils import timezone, translation
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, ValidationError

from memory.chat import tools, turns, undo
from memory.chat.allowances import refund
from memory.chat.models import Turn
from memory.chat.paying import OwnKeyUnusable, endpoint_for_chat
from memory.chat.places import Place, place_of
from memory.chat.prompt import turns_for
from memory.chat.replies import language_of, send_reply, without_confirmations
from memory.chat.scene import Scene, gather
from memory.chat.sources import is_withdrawn
from memory.chat.transcript import read_transcript, was_edited
from memory.recall import Reader
from proxy.links import LinkUnconfirmed, confirm_links
from proxy.locks import channel_lock
from proxy.message_text import MENTION
from tomori.accounts.models import Privacy
from tomori.core.text import storable
from tomori.discord import rest
from tomori.llm import calls, model_client
from tomori.llm.calls import Caller, Endpoint, ModelError, Prompt, ToolCall
from tomori.llm.models import Payer, Usage

logger = logging.getLogger(__name__)

TURN_SECONDS = 120
MAX_ROUNDS = 3
MAX_TOKENS = 4000
# Far more than those tokens can write. It stops an endpoint that ignores the cap from flooding a channel.
MAX_CHARACTERS = 100_000
CHECK_SECONDS = 0.5
RENEW_SECONDS = 5


class Dropped(Exception):
    """This worker no longer holds the turn, or the turn should no longer be answered."""


class Outdated(Exception):
    """The message was edited, or someone whom the prompt drew on has become more private."""


class CutOff(ModelError):
    def __init__(self) -> None:
        super().__init__(_("The model's answer was cut off or too long, so it was not posted."))


class EchoedLine(BaseModel):
    """A model may answer in the form in which it read the channel."""

    speaker: str = Field(alias="from")
    text: str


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
                fail(turn, _("A call on a member's own key failed."), text)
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
    scene = gather(place, transcript, reader, turn.heard_before_at) if transcript else None
    if scene is None:
        raise Dropped
    text, wanted = _converse(turn, scene, endpoint, heartbeat)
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
        turn.held().update(sources=sources, read_at=turn.read_at)
        turns.end(turn, Turn.State.ANSWERED)
        if confirmation := send_reply(turn, text, outcomes):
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


def _converse(turn: Turn, scene: Scene, endpoint: Endpoint, heartbeat: Heartbeat) -> tuple[str, list[ToolCall]]:
    """Asks the model. If it only calls tools, it is given their results and asked again for a reply."""
    offered, deadline = tools.tools_for(scene), time.monotonic() + TURN_SECONDS
    conversation, server = turns_for(scene, offered), scene.place.server
    caller = Caller("chat", team=server.team if server else None, account_id=turn.account_id, server=server)
    wanted: list[ToolCall] = []
    for _round in range(MAX_ROUNDS):
        heartbeat.check()
        _check_sources(turn, scene)
        prompt = Prompt(conversation, tools=offered, max_tokens=MAX_TOKENS)
        answer = model_client.ask(endpoint, prompt, caller, seconds=deadline - time.monotonic(), watch=heartbeat)
        if answer.cut_off or len(answer.text) > MAX_CHARACTERS:
            raise CutOff
        new = [call for call in answer.tool_calls if call not in wanted]
        wanted += new
        if (text := _fit_for_discord(answer.text, scene)) or not new:
            break
        outcomes = tools.Writer(scene, scene.line.privacy).rehearse(wanted)
        report = "\n".join(["Your tool calls were handled:", *outcomes, "Now answer the message, in plain text."])
        conversation = [*conversation, calls.PromptMessage("user", report)]
    if not text and not wanted:
        raise ModelError(_("The model's answer was empty."))
    return text, wanted


def _fit_for_discord(text: str, scene: Scene) -> str:
    """Replaces mentions with names, since mentioning a system's member would ping their host account."""
    with contextlib.suppress(ValidationError):
        text = EchoedLine.model_validate_json(text).text
    speaker = scene.line.speaker
    names = {line.speaker.account_id: line.speaker.name for line in scene.history} | {speaker.account_id: speaker.name}
    text = MENTION.sub(lambda mention: names.get(int(mention[1]), _("someone")), storable(text))
    for person in (scene.speaker, *scene.present, *scene.named):
        text = re.sub(rf"(?<!\w)@(?={re.escape(person.speaker.name)})", "", text)
    return without_confirmations(text)
