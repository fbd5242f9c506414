"""A server's roles and channels at one moment, and Discord's rules over them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from django.utils.translation import gettext as _

from tomori.servers.configuration import Configuration, configuration_of
from tomori.servers.models import Channel, Role, Server, ServerMember
from tomori.servers.permissions import EVERY_PERMISSION, THREADS, VOICE_CHANNELS, Permission

# Ids from here on are our own, for what Discord has yet to make. Its ids reach this in 2083.
FIRST_PROVISIONAL_ID = 9 * 10**18


@dataclass(frozen=True)
class Snapshot:
    server: Server
    roles: dict[int, Role]
    channels: dict[int, Channel]
    bot: ServerMember | None

    @property
    def is_known(self) -> bool:
        """False for a server that was given to a team before the bot ever saw it."""
        return self.server.bot_id is not None

    def live_roles(self) -> list[Role]:
        """Highest first, without @everyone."""
        roles = [role for role in self.roles.values() if not role.deleted and role.pk != self.server.pk]
        return sorted(roles, key=rank, reverse=True)

    def live_channels(self) -> list[Channel]:
        """Those to offer to people and models. A card that names another still finds it in `channels`."""
        channels = [each for each in self.channels.values() if not (each.deleted or each.archived or self.hides(each))]
        return sorted(channels, key=lambda channel: (channel.type in THREADS, channel.position, channel.pk))

    def hides(self, channel: Channel) -> bool:
        parent = self.channels.get(channel.parent_id or 0) if channel.type in THREADS else None
        return (parent or channel).hidden

    def role_name(self, role_id: int | str) -> str:
        role = self.roles.get(int(role_id))
        return f"@{role.name.removeprefix('@') if role else role_id}"

    def channel_name(self, channel_id: int | str) -> str:
        if int(channel_id) >= FIRST_PROVISIONAL_ID:
            return _("the new thread")
        return str(self.channels.get(int(channel_id)) or f"#{channel_id}")

    def roles_of(self, role_ids: Collection[int]) -> list[Role]:
        held = (self.roles.get(role_id) for role_id in (self.server.pk, *role_ids))
        return [role for role in held if role and not role.deleted]

    def permissions(self, member: ServerMember | None, channel: Channel | None = None) -> int:
        """What a member may do in the server or in one channel. `None` is a member with no roles."""
        account_id, role_ids = (member.account_id, member.role_ids) if member else (0, [])
        granted = reduce(or_, (role.permissions for role in self.roles_of(role_ids)), 0)
        if account_id == self.server.owner_id or granted & Permission.ADMINISTRATOR:
            return EVERY_PERMISSION
        if channel is None:
            return granted
        if channel.type in THREADS:
            channel = self.channels.get(channel.parent_id or 0, channel)
        for holders in ([self.server.pk], role_ids, [account_id]):
            overwrites = [channel.overwrites[str(holder)] for holder in holders if str(holder) in channel.overwrites]
            granted &= ~reduce(or_, (overwrite["deny"] for overwrite in overwrites), 0)
            granted |= reduce(or_, (overwrite["allow"] for overwrite in overwrites), 0)
        if channel.type in VOICE_CHANNELS and not granted & Permission.CONNECT:
            granted &= ~int(Permission.READ_MESSAGE_HISTORY)
        return granted if granted & Permission.VIEW_CHANNEL and not channel.hidden else 0

    def may(self, member: ServerMember | None, permission: Permission, channel: Channel | None = None) -> bool:
        return self.permissions(member, channel) & permission == permission

    def may_write(self, member: ServerMember, channel: Channel) -> bool:
        needed = Permission.SEND_MESSAGES_IN_THREADS if channel.type in THREADS else Permission.SEND_MESSAGES
        return self.may(member, needed | Permission.MANAGE_THREADS if channel.locked else needed, channel)

    def outranks(self, member: ServerMember, role: Role) -> bool:
        if member.account_id == self.server.owner_id:
            return True
        return any(rank(held) > rank(role) for held in self.roles_of(member.role_ids) if held.pk != self.server.pk)

    def may_give(self, member: ServerMember, role: Role) -> bool:
        return not role.managed and self.may(member, Permission.MANAGE_ROLES) and self.outranks(member, role)

    def may_ping(self, member: ServerMember, role: Role) -> bool:
        return role.mentionable or self.may(member, Permission.MENTION_EVERYONE)

    def may_somewhere(self, member: ServerMember, permission: Permission) -> bool:
        return any(self.may(member, permission, channel) for channel in (None, *self.live_channels()))

    def bot_can_change(self, role_id: int) -> bool:
        """True also where the bot has not seen enough of the server to tell."""
        role = self.roles.get(role_id)
        if role and (role.deleted or role.managed or role.pk == self.server.pk):
            return False
        return role is None or self.bot is None or self.may_give(self.bot, role)


def rank(role: Role) -> tuple[int, int]:
    # Among roles at the same position, the older one is higher.
    return role.position, -role.pk


def snapshot_of(server: Server) -> Snapshot:
    return replace(snapshot_in(configuration_of(server.pk)), server=server)


def snapshot_in(configuration: Configuration) -> Snapshot:
    server = configuration.server
    # Written out, because every run that gives a role asks.
    bot = "SELECT * FROM servers_servermember WHERE server_id = %s AND account_id = %s"
    return Snapshot(
        server=server,
        roles=roles_in(configuration),
        channels=channels_in(configuration),
        bot=next(iter(ServerMember.objects.raw(bot, [server.pk, server.bot_id or 0])), None),
    )


def roles_in(configuration: Configuration) -> dict[int, Role]:
    return configuration.get_from_mirror(_roles_of)


def channels_in(configuration: Configuration) -> dict[int, Channel]:
    return configuration.get_from_mirror(_channels_of)


def parents_of(channel_id: int | None, configuration: Configuration) -> tuple[int, ...]:
    return parents_among(channel_id, channels_in(configuration))


def parents_among(channel_id: int | None, channels: Mapping[int, Channel]) -> tuple[int, ...]:
    """A thread's channel, and then the category."""
    channel = channels.get(channel_id or 0)
    return (channel.parent_id, *parents_among(channel.parent_id, channels)) if channel and channel.parent_id else ()


def _roles_of(server: Server) -> dict[int, Role]:
    return {role.pk: role for role in server.roles.all()}


def _channels_of(server: Server) -> dict[int, Channel]:
    return {channel.pk: channel for channel in server.channels.all()}
