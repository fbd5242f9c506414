from memory.chat import admission, turns
from memory.chat.models import Turn
from memory.chat.places import places_of
from proxy import waits
from proxy.locks import channel_lock
from proxy.outcomes import Resolved
from tomori.discord.events import Message, MessageDeleted, MessageEdited
from tomori.discord.inbox import listens_to

on_resolved = [admission.consider]
on_retracted = [turns.retract]


@listens_to(Message)
def hear(messages: list[Message]) -> None:
    places = places_of(message.server_id for message in messages)
    prompt = waits.hold_back([message for message in messages if message.server_id in places])
    if not prompt:
        return
    # Whatever someone adds while they are being answered interrupts, even if it does not address the bot.
    being_answered = set(Turn.objects.filter(state__in=turns.OPEN).values_list("channel_id", "account_id"))
    for message in prompt:
        place, resolved, speaker = (
            places[message.server_id],
            Resolved.as_typed(message),
            (message.channel_id, message.author.id),
        )
        if place.chat.enabled and (speaker in being_answered or place.is_addressed(resolved)):
            being_answered.add(speaker)
            with channel_lock(message.channel_id):
                admission.consider(resolved)


@listens_to(MessageEdited)
def hear_edits(edits: list[MessageEdited]) -> None:
    waits.note_edits([edit.message for edit in edits])
    newest = {edit.message.id: edit.message for edit in edits}
    being_answered = Turn.objects.filter(message_id__in=newest, state__in=turns.OPEN)
    for channel_id, message_id in being_answered.values_list("channel_id", "message_id"):
        with channel_lock(channel_id):
            turns.note_edit(newest[message_id])


@listens_to(MessageDeleted)
def hear_deletions(deletions: list[MessageDeleted]) -> None:
    waits.note_deletions(deletions)
    asked = Turn.objects.filter(message_id__in=[deletion.id for deletion in deletions])
    for channel_id, message_id in asked.values_list("channel_id", "message_id"):
        with channel_lock(channel_id):
            turns.retract(message_id)
