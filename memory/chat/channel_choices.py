"""The channels that a form about chat offers, and which of them the bot cannot use."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from proxy.audience import READING
from tomori.servers.models import Channel
from tomori.servers.permissions import HOLDS_MESSAGES, THREADS, ChannelType, Permission
from tomori.servers.snapshot import Snapshot

CHAT_CHANNELS = HOLDS_MESSAGES - THREADS | {ChannelType.FORUM}


def chat_channels(snapshot: Snapshot, chosen_ids: Collection[int]) -> list[Channel]:
    """A chosen channel stays listed once deleted, or saving would quietly open chat to every channel."""
    return [
        each
        for each in sorted(snapshot.channels.values(), key=lambda each: (each.position, each.pk))
        if each.type in CHAT_CHANNELS and (not (each.deleted or each.hidden) or each.pk in chosen_ids)
    ]


def obstacle_to_chat(snapshot: Snapshot, channel: Channel) -> str:
    """Empty if the bot can answer there, or has not seen the server yet."""
    if channel.deleted:
        return _("%(channel)s (deleted)") % {"channel": channel}
    if snapshot.bot is None:
        return ""
    if not snapshot.may(snapshot.bot, READING, channel):
        return _("%(channel)s (the bot cannot read it)") % {"channel": channel}
    writing = Permission.SEND_MESSAGES_IN_THREADS if channel.type == ChannelType.FORUM else Permission.SEND_MESSAGES
    if not snapshot.may(snapshot.bot, writing, channel):
        return _("%(channel)s (the bot cannot write there)") % {"channel": channel}
    return ""


def persona_channels(snapshot: Snapshot) -> list[Channel]:
    return [each for each in snapshot.live_channels() if each.type in CHAT_CHANNELS | {ChannelType.CATEGORY}]
