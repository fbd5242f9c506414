"""Carries out the effects that write to Discord's channels, and those that moderate."""

from datetime import timedelta
from typing import Any

from graphs.document.values import MessageRef
from graphs.language import skipping
from graphs.language.channel_effects import (
    AddReaction,
    AddToThread,
    CloseThread,
    DeleteMessage,
    PinMessage,
    StartThread,
)
from graphs.language.events import ON_PRIVATE_MESSAGE
from graphs.language.message_effects import DirectMessage, EditMessage, PostMessage, SendReply, SendsText, ShowForm
from graphs.language.moderation_effects import SetNickname, TimeOut
from graphs.runtime.performer_registry import EffectContext, Outcome, performs
from graphs.runtime.posted_messages import note_components
from tomori.discord import outbox, provisional_ids
from tomori.discord.components import CUSTOM_EMOJI
from tomori.discord.models import OutboxItem
from tomori.servers.permissions import ChannelType

Kind = OutboxItem.Kind

ANSWER = Outcome(is_answer=True)
# Discord refuses more than 28 days by its own clock, which ours may be ahead of.
LONGEST_TIMEOUT_SENT = timedelta(days=28, minutes=-5)


def _note_components(effect: SendsText, context: EffectContext, *, private: bool = False) -> None:
    addressee = None if context.run.anonymous else effect.addressee
    note_components(effect, context.run.version.graph_id, addressee=addressee, private=private)


def _post(effect: SendsText, channel_id: int, context: EffectContext, reply_to: int | None = None) -> Outcome:
    _note_components(effect, context)
    about, body = context.event.member.id or next(iter(effect.text.ping), None), effect.body(reply_to)
    return Outcome(
        outbox.send_message(context.key, context.server, channel_id, body, about=about, makes=effect.message_id)
    )


@performs(PostMessage)
def post_message(effect: PostMessage, context: EffectContext) -> Outcome:
    return _post(effect, effect.channel, context)


@performs(DirectMessage)
def send_dm(effect: DirectMessage, context: EffectContext) -> Outcome:
    _note_components(effect, context)
    return Outcome(
        outbox.send_dm(context.key, context.server, context.member.id, effect.body(), makes=effect.message_id)
    )


@performs(SendReply)
def reply(effect: SendReply, context: EffectContext) -> Outcome:
    event = context.event
    if context.can_answer:
        _note_components(effect, context, private=effect.private)
        if effect.message_id:
            provisional_ids.expect(effect.message_id, context.server.pk, event.channel_id, None, thread=False)
        return ANSWER
    if event.channel_id is None:
        return Outcome(skipped=skipping.NO_CHANNEL)
    return _post(effect, event.channel_id, context, None if event.values.get(ON_PRIVATE_MESSAGE) else event.message_id)


@performs(ShowForm)
def show_form(_effect: ShowForm, _context: EffectContext) -> Outcome:
    return ANSWER


def _is_private_and_pressed(message: MessageRef, context: EffectContext) -> bool:
    """Only the answer to a press can change a message that one member sees."""
    event = context.event
    return context.can_answer and message.id == event.message_id and bool(event.values.get(ON_PRIVATE_MESSAGE))


@performs(EditMessage)
def edit_message(effect: EditMessage, context: EffectContext) -> Outcome:
    message, about = effect.message, context.event.member.id or None
    _note_components(effect, context)
    if _is_private_and_pressed(message, context):
        return ANSWER
    return Outcome(
        outbox.edit_message(context.key, context.server, message.channel_id, message.id, effect.body(), about)
    )


def _in_channel(kind: str, channel_id: int, context: EffectContext, **payload: Any) -> Outcome:
    payload.setdefault("about", context.event.member.id or None)
    return Outcome(outbox.in_channel(context.key, kind, context.server, channel_id, **payload))


def _on_message(kind: str, message: MessageRef, context: EffectContext, **payload: Any) -> Outcome:
    return _in_channel(kind, message.channel_id, context, message=str(message.id), **payload)


@performs(DeleteMessage)
def delete_message(effect: DeleteMessage, context: EffectContext) -> Outcome:
    if _is_private_and_pressed(effect.message, context):
        return ANSWER
    return _on_message(Kind.DELETE_MESSAGE, effect.message, context, reason=context.reason)


@performs(AddReaction)
def add_reaction(effect: AddReaction, context: EffectContext) -> Outcome:
    custom = CUSTOM_EMOJI.fullmatch(effect.emoji)
    return _on_message(
        Kind.ADD_REACTION, effect.message, context, emoji=f"{custom[2]}:{custom[3]}" if custom else effect.emoji
    )


@performs(PinMessage)
def pin_message(effect: PinMessage, context: EffectContext) -> Outcome:
    kind = Kind.UNPIN_MESSAGE if effect.unpins else Kind.PIN_MESSAGE
    return _on_message(kind, effect.message, context, reason=context.reason)


@performs(StartThread)
def start_thread(effect: StartThread, context: EffectContext) -> Outcome:
    details: dict[str, Any] = {"body": {"name": effect.title}, "makes": effect.thread, "reason": context.reason}
    if effect.message:
        return _on_message(Kind.START_THREAD, effect.message, context, **details)
    # Only moderators can bring others into a private thread.
    private = {"type": ChannelType.PRIVATE_THREAD, "invitable": False}
    details["body"] |= private if effect.private else {"type": ChannelType.PUBLIC_THREAD}
    return _in_channel(Kind.START_THREAD, effect.channel, context, **details)


@performs(AddToThread)
def add_to_thread(effect: AddToThread, context: EffectContext) -> Outcome:
    return _in_channel(Kind.ADD_TO_THREAD, effect.thread, context, about=effect.account_id)


@performs(CloseThread)
def close_thread(effect: CloseThread, context: EffectContext) -> Outcome:
    """An answer in a closed thread is refused or opens it again, so that goes out first."""
    body = {"archived": True} | ({"locked": True} if effect.locks else {})
    delay = timedelta(seconds=2 if context.can_answer else 0)
    return _in_channel(Kind.CLOSE_THREAD, effect.thread, context, body=body, reason=context.reason, delay=delay)


def _change_member(kind: str, body: dict[str, Any], context: EffectContext) -> Outcome:
    return Outcome(
        outbox.change_member(context.key, kind, context.server, context.member.id, body, reason=context.reason)
    )


@performs(TimeOut)
def time_out(effect: TimeOut, context: EffectContext) -> Outcome:
    until = context.at + min(timedelta(seconds=effect.seconds), LONGEST_TIMEOUT_SENT)
    return _change_member(Kind.TIME_OUT, {"communication_disabled_until": until.isoformat()}, context)


@performs(SetNickname)
def set_nickname(effect: SetNickname, context: EffectContext) -> Outcome:
    return _change_member(Kind.SET_NICKNAME, {"nick": effect.nickname or None}, context)
