"""Discord's events, on their way to the graphs that listen for them. Only memory is read, unless a trigger matches."""

from graphs.language import events
from graphs.runtime import member_events, message_events, posted_messages, proxied_messages, reaction_events
from graphs.runtime.listening import heard
from graphs.runtime.live import fire_in_servers
from tomori.discord import events as discord
from tomori.discord.inbox import listens_to

on_copied = [proxied_messages.note_repost]
on_resolved = [proxied_messages.note_speaker]


@listens_to(discord.Message)
def match_messages(messages: list[discord.Message]) -> None:
    listened_for = list(heard(messages, events.MESSAGE_SENT, events.MESSAGE_DELETED))
    message_events.remember(listened_for)
    fire_in_servers(proxied_messages.hold_back(message_events.of_new_messages(listened_for)))


@listens_to(discord.MessageEdited)
def match_edits(edits: list[discord.MessageEdited]) -> None:
    listened_for = list(heard((edit.message for edit in edits), events.MESSAGE_EDITED, events.MESSAGE_DELETED))
    message_events.remember(listened_for)
    fire_in_servers(message_events.of_edits(listened_for))


@listens_to(discord.MessageDeleted)
def match_deletions(deletions: list[discord.MessageDeleted]) -> None:
    proxied_messages.drop_deleted([each for _configuration, each in heard(deletions, events.MESSAGE_SENT)])
    fire_in_servers(proxied_messages.hold_back(message_events.of_deletions(heard(deletions, events.MESSAGE_DELETED))))
    posted_messages.note_deletions(deletions)


@listens_to(discord.ReactionChanged)
def match_reactions(changes: list[discord.ReactionChanged]) -> None:
    reaction_events.fire_reactions(heard(changes, events.REACTION_ADDED, events.REACTION_REMOVED))


@listens_to(discord.MemberJoined)
def welcome(joins: list[discord.MemberJoined]) -> None:
    fire_in_servers(member_events.of_joins(heard(joins, events.MEMBER_JOINED)))


@listens_to(discord.MemberLeft)
def see_off(departures: list[discord.MemberLeft]) -> None:
    fire_in_servers(member_events.of_departures(heard(departures, events.MEMBER_LEFT)))


@listens_to(discord.MemberChanged)
def notice_changes(changes: list[discord.MemberChanged]) -> None:
    fire_in_servers(
        member_events.of_changes(heard(changes, events.MEMBER_JOINED, events.BOOST_STARTED, events.BOOST_ENDED))
    )
    for configuration, change in heard(changes, events.ROLE_GAINED, events.ROLE_LOST):
        member_events.fire_role_changes(configuration, change)


@listens_to(discord.VoiceMoved)
def notice_voice(moves: list[discord.VoiceMoved]) -> None:
    fire_in_servers(member_events.of_moves(heard(moves, events.VOICE_JOINED, events.VOICE_LEFT)))


@listens_to(discord.ServerSeen)
def check_panels(seen: list[discord.ServerSeen]) -> None:
    posted_messages.doubt_panels([each.server_id for each in seen])
