"""Keeps the database's copy of each server in step with the gateway, and turns payloads into plain events."""

from collections.abc import Callable, Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tomori.core.push import announce
from tomori.discord.events import (
    Member,
    MemberChanged,
    MemberJoined,
    MemberLeft,
    Message,
    Payload,
    ServerSeen,
    optional_id,
    shard_of,
)
from tomori.discord.outages import OUTAGE
from tomori.servers.models import Channel, Role, Server, ServerMember
from tomori.servers.permissions import HIDDEN_CHANNEL, THREADS

MAX_REMEMBERED_AUTHORS = 200_000
MEMBER_FIELDS = [
    "username",
    "name",
    "avatar",
    "is_bot",
    "role_ids",
    "joined_at",
    "boosting_since",
    "pending",
    "mirrored_at",
]


class Mirror:
    def __init__(self, *, sandbox: bool) -> None:
        self.sandbox = sandbox
        self.bot_id: int | None = None
        self.listing_since: dict[int, datetime] = {}
        self.known_authors: set[tuple[int, int]] = set()
        self.handlers: dict[str, Callable[[Payload], object]] = {
            "READY": self.ready,
            "GUILD_CREATE": self.server_seen,
            "GUILD_UPDATE": self.server_changed,
            "GUILD_DELETE": self.server_gone,
            "GUILD_ROLE_CREATE": self.role_changed,
            "GUILD_ROLE_UPDATE": self.role_changed,
            "GUILD_ROLE_DELETE": self.role_deleted,
            "CHANNEL_CREATE": self.channel_changed,
            "CHANNEL_UPDATE": self.channel_changed,
            "CHANNEL_DELETE": self.channel_deleted,
            "THREAD_CREATE": self.channel_changed,
            "THREAD_UPDATE": self.channel_changed,
            "THREAD_DELETE": self.channel_deleted,
            "THREAD_LIST_SYNC": self.threads_listed,
            "GUILD_MEMBERS_CHUNK": self.members_listed,
            "GUILD_MEMBER_ADD": self.member_joined,
            "GUILD_MEMBER_UPDATE": self.member_changed,
            "GUILD_MEMBER_REMOVE": self.member_left,
        }

    @transaction.atomic
    def apply(self, name: str, payload: Payload) -> object:
        """Store the change, and return the event that listeners should hear, if any."""
        if "guild_id" in payload and not Server.objects.filter(pk=payload["guild_id"]).exists():
            return None
        return self.handlers[name](payload)

    def ready(self, payload: Payload) -> None:
        self.bot_id = int(payload["user"]["id"])
        shard, shards = payload.get("shard") or (0, 1)
        listed = {int(guild["id"]) for guild in payload["guilds"]}
        ours = Server.objects.filter(has_bot=True, is_sandbox=self.sandbox).values_list("pk", flat=True)
        left = [pk for pk in ours if shard_of(pk, shards) == shard and pk not in listed]
        Server.objects.filter(pk__in=left).update(has_bot=False)

    def server_seen(self, guild: Payload) -> ServerSeen | None:
        if guild.get("unavailable"):
            return None
        server_id = int(guild["id"])
        self.server_changed(guild)
        Channel.objects.filter(server_id=server_id).exclude(type__in=THREADS).update(deleted=True)
        _active_threads(server_id).update(archived=True)
        _store_channels(server_id, [*guild.get("channels", []), *guild.get("threads", [])])
        if not needs_member_list(guild):
            self.listing_since[server_id] = timezone.now()
        self.known_authors.clear()
        self._store_members(server_id, guild.get("members", []))
        if not needs_member_list(guild):
            self._drop_unlisted_members(server_id)
        return ServerSeen(server_id, guild.get(OUTAGE))

    def server_changed(self, guild: Payload) -> None:
        fields = {
            "name": guild["name"],
            "icon": guild.get("icon") or "",
            "locale": guild.get("preferred_locale") or "en-US",
            "owner_id": optional_id(guild.get("owner_id")),
            "bot_id": self.bot_id,
            "has_bot": True,
            "is_sandbox": self.sandbox,
        }
        server = Server.objects.update_or_create(pk=int(guild["id"]), defaults=fields)[0]
        if "roles" in guild:
            server.roles.update(deleted=True)
            _store_roles(server.pk, guild["roles"])
        _announce_change(server.pk)

    def server_gone(self, guild: Payload) -> None:
        # "unavailable" is an outage at Discord, not a removal.
        if not guild.get("unavailable"):
            Server.objects.filter(pk=guild["id"]).update(has_bot=False)
            ServerMember.objects.filter(server_id=guild["id"]).delete()
            _announce_change(guild["id"])

    def role_changed(self, payload: Payload) -> None:
        _store_roles(int(payload["guild_id"]), [payload["role"]])
        _announce_change(payload["guild_id"])

    def role_deleted(self, payload: Payload) -> None:
        Role.objects.filter(pk=payload["role_id"]).update(deleted=True)
        _announce_change(payload["guild_id"])

    def channel_changed(self, channel: Payload) -> None:
        if "guild_id" in channel:
            _store_channels(int(channel["guild_id"]), [channel])
            _announce_change(channel["guild_id"])

    def channel_deleted(self, channel: Payload) -> None:
        if "guild_id" in channel:
            Channel.objects.filter(pk=channel["id"]).update(deleted=True)
            Channel.objects.filter(server_id=channel["guild_id"], parent_id=channel["id"], type__in=THREADS).update(
                deleted=True
            )
            _announce_change(channel["guild_id"])

    def threads_listed(self, payload: Payload) -> None:
        threads = _active_threads(int(payload["guild_id"]))
        if "channel_ids" in payload:
            threads = threads.filter(parent_id__in=payload["channel_ids"])
        threads.update(archived=True)
        _store_channels(int(payload["guild_id"]), payload["threads"])
        _announce_change(payload["guild_id"])

    def members_listed(self, chunk: Payload) -> None:
        if chunk["chunk_index"] == 0:
            self.listing_since[int(chunk["guild_id"])] = timezone.now()
        self._store_members(int(chunk["guild_id"]), chunk["members"])
        if chunk["chunk_index"] == chunk["chunk_count"] - 1:
            self._drop_unlisted_members(int(chunk["guild_id"]))

    def member_joined(self, payload: Payload) -> MemberJoined:
        server_id = int(payload["guild_id"])
        return MemberJoined(server_id, *self._store_members(server_id, [payload]))

    def member_changed(self, payload: Payload) -> MemberChanged:
        server_id = int(payload["guild_id"])
        before = ServerMember.objects.filter(server_id=server_id, account_id=payload["user"]["id"]).first()
        [member] = self._store_members(server_id, [payload])
        if member.id == self.bot_id:
            _announce_change(server_id)
        return MemberChanged(server_id, member, Member.from_row(before) if before else None)

    def member_left(self, payload: Payload) -> MemberLeft:
        server_id, member = int(payload["guild_id"]), Member.from_payload(payload["user"])
        rows = ServerMember.objects.filter(server_id=server_id, account_id=member.id)
        left = MemberLeft(server_id, Member.from_row(row) if (row := rows.first()) else member)
        rows.delete()
        return left

    def add_unknown_authors(self, messages: list[Message]) -> None:
        """Someone can speak before a large server's member list has arrived."""
        unknown = {
            (message.server_id, message.author.id): message.author
            for message in messages
            if message.server_id
            and not message.webhook_id
            and (message.server_id, message.author.id) not in self.known_authors
        }
        if unknown:
            mirrored = set(Server.objects.filter(pk__in={key[0] for key in unknown}).values_list("pk", flat=True))
            rows = [_member_row(key[0], member) for key, member in unknown.items() if key[0] in mirrored]
            ServerMember.objects.bulk_create(rows, ignore_conflicts=True)
            self._remember(unknown)

    def _store_members(self, server_id: int, payloads: list[Payload]) -> list[Member]:
        members = {member.id: member for member in (Member.from_payload(each["user"], each) for each in payloads)}
        ServerMember.objects.bulk_create(
            [_member_row(server_id, member) for member in members.values()],
            update_conflicts=True,
            unique_fields=["server", "account_id"],
            update_fields=MEMBER_FIELDS,
        )
        self._remember((server_id, account_id) for account_id in members)
        return list(members.values())

    def _remember(self, authors: Iterable[tuple[int, int]]) -> None:
        if len(self.known_authors) > MAX_REMEMBERED_AUTHORS:
            self.known_authors.clear()
        self.known_authors.update(authors)

    def _drop_unlisted_members(self, server_id: int) -> None:
        """Deletes the members who left while the bot was disconnected."""
        if since := self.listing_since.pop(server_id, None):
            stale = ServerMember.objects.filter(server_id=server_id, mirrored_at__lt=since)
            stale.exclude(account_id=F("server__bot_id")).delete()


def needs_member_list(guild: Payload) -> bool:
    return bool(guild.get("member_count", 0) > len(guild.get("members", [])))


def _member_row(server_id: int, member: Member) -> ServerMember:
    return ServerMember(
        server_id=server_id,
        account_id=member.id,
        username=member.username,
        name=member.name,
        avatar=member.avatar,
        is_bot=member.is_bot,
        role_ids=list(member.role_ids),
        joined_at=member.joined_at,
        boosting_since=member.boosting_since,
        pending=member.pending,
    )


def _store_roles(server_id: int, roles: list[Payload]) -> None:
    rows = [
        Role(
            id=int(role["id"]),
            server_id=server_id,
            name=role["name"],
            position=role.get("position", 0),
            color=role.get("color", 0),
            permissions=int(role.get("permissions", 0)) & (2**63 - 1),
            managed=role.get("managed", False),
            mentionable=role.get("mentionable", False),
            bot_id=optional_id((role.get("tags") or {}).get("bot_id")),
        )
        for role in roles
    ]
    changing = ["name", "position", "color", "permissions", "managed", "mentionable", "bot_id", "deleted"]
    Role.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=changing)


def _active_threads(server_id: int) -> QuerySet[Channel]:
    """Discord lists only active threads, so one that a list leaves out was archived while the bot was not looking."""
    return Channel.objects.filter(server_id=server_id, type__in=THREADS, archived=False)


def _store_channels(server_id: int, channels: list[Payload]) -> None:
    rows = [
        Channel(
            id=int(channel["id"]),
            server_id=server_id,
            name=channel.get("name") or "",
            type=channel["type"],
            position=channel.get("position", 0),
            parent_id=optional_id(channel.get("parent_id")),
            hidden=bool(channel.get("flags", 0) & HIDDEN_CHANNEL),
            archived=channel.get("thread_metadata", {}).get("archived", False),
            locked=channel.get("thread_metadata", {}).get("locked", False),
            overwrites={
                overwrite["id"]: {"allow": int(overwrite["allow"]), "deny": int(overwrite["deny"])}
                for overwrite in channel.get("permission_overwrites", [])
            },
        )
        for channel in channels
    ]
    changing = ["type", "position", "parent_id", "overwrites", "hidden", "archived", "locked", "deleted"]
    # A channel that becomes hidden keeps its last name, so that the cards which use it can name it.
    for hidden, fields in ((False, ["name", *changing]), (True, changing)):
        some = [row for row in rows if row.hidden == hidden]
        Channel.objects.bulk_create(some, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def _announce_change(server_id: int | str) -> None:
    team_id = Server.objects.filter(pk=int(server_id)).values_list("team_id", flat=True).first()
    announce(team_id, "server", server=str(server_id))
