"""Who can read a channel, according to the server's mirror. A channel that the mirror lacks counts as private."""

from collections.abc import Collection

from tomori.servers.models import Channel, Role, Server
from tomori.servers.permissions import THREADS, ChannelType, Permission

READING = Permission.VIEW_CHANNEL | Permission.READ_MESSAGE_HISTORY


def is_public(server: Server, channel_id: int) -> bool:
    return bool(public_channels(server, [channel_id]))


def public_channels(server: Server, channel_ids: Collection[int]) -> list[Channel]:
    """The channels that everyone in the server can read: @everyone may, and no role or member is denied."""
    roles = Role.objects.filter(server=server)
    everyone = roles.filter(pk=server.pk).values_list("permissions", flat=True).first() or 0
    bot = {str(each) for each in (server.bot_id, *roles.filter(bot_id=server.bot_id or 0).values_list("pk", flat=True))}
    return [
        channel
        for channel, overwrites in _with_overwrites(server, channel_ids)
        if (everyone | overwrites.get(str(server.pk), {}).get("allow", 0)) & READING == READING
        and not any(overwrite["deny"] & READING for holder, overwrite in overwrites.items() if holder not in bot)
    ]


def channels_visible_from(server: Server, here_id: int, channel_ids: Collection[int]) -> list[Channel]:
    """Of these channels, the ones that every reader of the channel `here_id` can see."""
    if not channel_ids:
        return []
    here = server.channels.filter(pk=here_id).first()
    own_ids = {here_id, here.parent_id} if here and here.type in THREADS else {here_id}
    own_overwrites = [overwrites for _channel, overwrites in _with_overwrites(server, list(filter(None, own_ids)))]
    return [
        *public_channels(server, channel_ids),
        *(channel for channel, overwrites in _with_overwrites(server, channel_ids) if overwrites in own_overwrites),
        *([here] if here else []),
    ]


def _with_overwrites(server: Server, channel_ids: Collection[int]) -> list[tuple[Channel, dict[str, dict[str, int]]]]:
    """A thread has its channel's overwrites. A private thread is left out, since its members are not mirrored."""
    live = server.channels.filter(deleted=False)
    channels = list(live.filter(pk__in=channel_ids).exclude(type=ChannelType.PRIVATE_THREAD))
    parents = live.in_bulk({channel.parent_id for channel in channels if channel.type in THREADS})
    return [
        (channel, ruling.overwrites)
        for channel in channels
        if (ruling := parents.get(channel.parent_id) if channel.type in THREADS else channel)
    ]
