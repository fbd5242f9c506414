from memory.chat import admission, turns
from memory.chat.attention import Attention
from memory.chat.models import Turn
from proxy import waits
from proxy.locks import channel_lock
from proxy.outcomes import Resolved
from tomori.discord.events import Message, MessageDeleted, MessageEdited
from tomori.discord.inbox import listens_to
from tomori.servers.configuration import configurations_of

on_resolved = [admission.consider]
on_retracted = [turns.retract]


@listens_to(Message)
def hear(messages: list[Message]) -> None:
    configurations = configurations_of({message.server_id for message in messages if message.server_id})
    attention = {pk: each.get(Attention) for pk, each in configurations.items() if each.server.team_id}
    for message in waits.hold_back(
        [each for each in messages if each.server_id is None or each.server_id in attention]
    ):
        if message.server_id and not attention[message.server_id].is_on:
            continue
        resolved = Resolved.as_typed(message)
        if message.server_id is None or attention[message.server_id].concerns_the_bot(resolved):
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
