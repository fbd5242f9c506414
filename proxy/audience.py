"""Who can read a channel, according to the server's mirror. A channel that the mirror lacks counts as private."""

from collections.abc import Collection

from tomori.servers.configuration import Configuration, configuration_of
from tomori.servers.models import Channel, Server
from tomori.servers.permissions import THREADS, ChannelType, Permission
from tomori.servers.snapshot import channels_in, roles_in

READING = Permission.VIEW_CHANNEL | Permission.READ_MESSAGE_HISTORY


def is_public(server: Server, channel_id: int) -> bool:
    return bool(public_channels(server, [channel_id]))


def public_channels(server: Server, channel_ids: Collection[int]) -> list[Channel]:
    """The channels that everyone in the server can read: @everyone may, and no role or member is denied."""
    return _public_channels(configuration_of(server.pk), channel_ids)


def _public_channels(configuration: Configuration, channel_ids: Collection[int]) -> list[Channel]:
    server, roles = configuration.server, roles_in(configuration)
    everyone = roles[server.pk].permissions if server.pk in roles else 0
    bot = {str(server.bot_id), *(str(role.pk) for role in roles.values() if role.bot_id == (server.bot_id or 0))}
    return [
        channel
        for channel, overwrites in _with_overwrites(configuration, channel_ids)
        if (everyone | overwrites.get(str(server.pk), {}).get("allow", 0)) & READING == READING
        and not any(overwrite["deny"] & READING for holder, overwrite in overwrites.items() if holder not in bot)
    ]


def channels_visible_from(server: Server, here_id: int, channel_ids: Collection[int]) -> list[Channel]:
    """Of these channels, the ones that every reader of the channel `here_id` can see."""
    if not channel_ids:
        return []
    configuration = configuration_of(server.pk)
    here = channels_in(configuration).get(here_id)
    own_ids = {here_id, here.parent_id} if here and here.type in THREADS else {here_id}
    own_overwrites = [
        _on_reading(overwrites) for _channel, overwrites in _with_overwrites(configuration, list(filter(None, own_ids)))
    ]
    return [
        *_public_channels(configuration, channel_ids),
        *(
            channel
            for channel, overwrites in _with_overwrites(configuration, channel_ids)
            if _on_reading(overwrites) in own_overwrites
        ),
        *([here] if here else []),
    ]


def _on_reading(overwrites: dict[str, dict[str, int]]) -> dict[str, tuple[int, int]]:
    """Two channels have the same readers even if, say, only one can be written in."""
    parts = {holder: (each["allow"] & READING, each["deny"] & READING) for holder, each in overwrites.items()}
    return {holder: part for holder, part in parts.items() if any(part)}


def _with_overwrites(
    configuration: Configuration, channel_ids: Collection[int]
) -> list[tuple[Channel, dict[str, dict[str, int]]]]:
    """A thread has its channel's overwrites. A private thread is left out, since its members are not mirrored."""
    live = {key: channel for key, channel in channels_in(configuration).items() if not channel.deleted}
    wanted = set(channel_ids)
    return [
        (channel, ruling.overwrites)
        for channel in live.values()
        if channel.pk in wanted and channel.type != ChannelType.PRIVATE_THREAD
        if (ruling := live.get(channel.parent_id or 0) if channel.type in THREADS else channel)
    ]
