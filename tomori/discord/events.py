"""What happens in Discord, as plain values. Nothing outside this package sees nextcord's objects."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from tomori.servers.models import ServerMember

Payload = dict[str, Any]

DISCORD_EPOCH_MS = 1_420_070_400_000
# An ordinary message and a reply. Joins, boosts and pins are messages of other types.
SPOKEN_TYPES = (0, 19)
# The first message of a thread that was started from a message. It has no text, and refers to that message.
THREAD_STARTER_TYPE = 21


@dataclass(slots=True)
class Member:
    """An account, with its standing in the server where there is one."""

    id: int
    username: str = ""
    name: str = ""
    is_bot: bool = False
    role_ids: tuple[int, ...] = ()
    joined_at: datetime | None = None
    boosting_since: datetime | None = None
    pending: bool = False
    avatar: str = ""

    @classmethod
    def from_payload(cls, user: Payload, member: Payload | None = None) -> "Member":
        member = member or {}
        username = user.get("username", "")
        joined_at, boosting_since = member.get("joined_at"), member.get("premium_since")
        return cls(
            int(user["id"]),
            username,
            member.get("nick") or user.get("global_name") or username,
            user.get("bot", False),
            tuple(map(int, member.get("roles", ()))),
            datetime.fromisoformat(joined_at) if joined_at else None,
            datetime.fromisoformat(boosting_since) if boosting_since else None,
            member.get("pending", False),
            user.get("avatar") or "",
        )

    @property
    def avatar_url(self) -> str:
        path = f"avatars/{self.id}/{self.avatar}" if self.avatar else f"embed/avatars/{(self.id >> 22) % 6}"
        return f"https://cdn.discordapp.com/{path}.png"

    @classmethod
    def from_row(cls, row: ServerMember) -> "Member":
        return cls(
            row.account_id,
            row.username,
            row.name,
            row.is_bot,
            tuple(row.role_ids),
            row.joined_at,
            row.boosting_since,
            row.pending,
            row.avatar,
        )


@dataclass(slots=True)
class Message:
    """A message that was posted. `payload` is Discord's own object, for embeds, attachments and components."""

    id: int
    server_id: int | None
    channel_id: int
    author: Member
    content: str
    webhook_id: int | None
    received_at: datetime
    payload: Payload = field(repr=False)
    # Stored, since every listener asks.
    is_from_person: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_from_person = self.webhook_id is None and not self.author.is_bot and self.is_spoken

    @classmethod
    def from_payload(cls, payload: Payload, received_at: datetime) -> "Message":
        return cls(
            int(payload["id"]),
            optional_id(payload.get("guild_id")),
            int(payload["channel_id"]),
            Member.from_payload(payload["author"], payload.get("member")),
            payload.get("content") or "",
            optional_id(payload.get("webhook_id")),
            received_at,
            payload,
        )

    @property
    def posted_at(self) -> datetime:
        stamp = self.payload.get("timestamp")
        return datetime.fromisoformat(stamp) if stamp else self.received_at

    @property
    def is_spoken(self) -> bool:
        return self.payload.get("type", 0) in SPOKEN_TYPES

    @property
    def application_id(self) -> int | None:
        return optional_id(self.payload.get("application_id"))

    @property
    def mentions(self) -> list[Member]:
        return [Member.from_payload(user, user.get("member")) for user in self.payload.get("mentions", ())]

    @property
    def attachment_urls(self) -> tuple[str, ...]:
        return tuple(each["url"] for each in self.payload.get("attachments") or () if "url" in each)

    @property
    def replied_to(self) -> "Message | None":
        target = self.payload.get("referenced_message")
        return Message.from_payload(target, self.received_at) if target else None

    @property
    def command_user_id(self) -> int | None:
        """Who used the command that this message answers."""
        return optional_id((self.payload.get("interaction_metadata") or {}).get("user", {}).get("id"))

    @property
    def thread_starter(self) -> "Message | None":
        return self.replied_to if self.payload.get("type") == THREAD_STARTER_TYPE else None

    @property
    def forwarded(self) -> list[Payload]:
        """Copies of the messages that this one forwards. Discord leaves out their authors and ids."""
        return [snapshot["message"] for snapshot in self.payload.get("message_snapshots") or ()]

    @property
    def forwarded_from(self) -> tuple[int, int] | None:
        """The channel id and the id of the message that this one forwards."""
        reference = self.payload.get("message_reference") or {}
        if not self.forwarded or not reference.get("channel_id") or not reference.get("message_id"):
            return None
        return int(reference["channel_id"]), int(reference["message_id"])


@dataclass(slots=True)
class MessageEdited:
    message: Message


@dataclass(slots=True)
class MessageDeleted:
    id: int
    server_id: int | None
    channel_id: int


@dataclass(slots=True)
class MemberJoined:
    server_id: int
    member: Member


@dataclass(slots=True)
class MemberChanged:
    server_id: int
    member: Member
    before: Member | None
    received_at: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(slots=True)
class MemberLeft:
    """`member` has the last known state of the member."""

    server_id: int
    member: Member


@dataclass(slots=True)
class ReactionChanged:
    """`emoji` is as it is written in a message. Discord gives the member only when one is added."""

    server_id: int
    channel_id: int
    message_id: int
    account_id: int
    emoji: str
    is_added: bool
    received_at: datetime
    member: Member | None = None

    @classmethod
    def from_payload(cls, payload: Payload, at: datetime, *, is_added: bool) -> "ReactionChanged":
        server, channel, message, user = (
            int(payload[f"{name}_id"]) for name in ("guild", "channel", "message", "user")
        )
        member = payload.get("member")
        known = Member.from_payload(member["user"], member) if member else None
        return cls(server, channel, message, user, written_emoji(payload["emoji"]), is_added, at, known)


def written_emoji(emoji: Payload) -> str:
    name = emoji.get("name") or "_"
    return f"<{'a' if emoji.get('animated') else ''}:{name}:{emoji['id']}>" if emoji.get("id") else name


@dataclass(slots=True)
class VoiceMoved:
    """Either channel is None for someone who was not, or is no longer, in voice."""

    server_id: int
    member: Member
    before: int | None
    after: int | None
    received_at: datetime


@dataclass(frozen=True, slots=True)
class InVoice:
    account_id: int
    is_bot: bool
    is_muted: bool
    is_deafened: bool


@dataclass(slots=True)
class TimeInVoice:
    """A time in which nothing changed in a voice channel, and through all of which the bot was connected."""

    server_id: int
    channel_id: int
    is_afk_channel: bool
    present: list[InVoice]
    start_ms: int
    end_ms: int


@dataclass(frozen=True, slots=True)
class Outage:
    """A time whose events Discord will not send. `last_message_ids` are by channel id."""

    since: datetime
    until: datetime
    last_message_ids: dict[int, int]


@dataclass(slots=True)
class ServerSeen:
    """The bot joined a server, or found it again after connecting."""

    server_id: int
    outage: Outage | None = None


@dataclass(slots=True)
class CommandUsed:
    """`path` is the name with its subcommands, such as "xp give". Users come as `Member`, roles and channels as ids."""

    id: int
    path: str
    server_id: int | None
    channel_id: int | None
    member: Member
    permissions: int
    options: dict[str, Any]
    locale: str
    is_server_command: bool = False
    typing_in: str | None = None
    # What the bot may do in that channel.
    bot_permissions: int = 0

    @classmethod
    def from_payload(cls, payload: Payload) -> "CommandUsed":
        data, member = payload["data"], payload.get("member") or {}
        path, options = [data["name"]], data.get("options", [])
        while options and options[0]["type"] in (1, 2):
            path.append(options[0]["name"])
            options = options[0].get("options", [])
        return cls(
            id=int(payload["id"]),
            path=" ".join(path),
            server_id=optional_id(payload.get("guild_id")),
            channel_id=optional_id(payload.get("channel_id")),
            member=Member.from_payload(member.get("user") or payload["user"], member),
            permissions=int(member.get("permissions", 0)),
            options={option["name"]: _option_value(option, data.get("resolved", {})) for option in options},
            locale=payload.get("locale", "en-US"),
            is_server_command="guild_id" in data,
            typing_in=next((option["name"] for option in options if option.get("focused")), None),
            bot_permissions=int(payload.get("app_permissions", 0)),
        )


@dataclass(slots=True)
class ComponentUsed:
    """A button was pressed, a menu's options were `chosen`, or a form was sent with its `answers`."""

    id: int
    custom_id: str
    server_id: int | None
    channel_id: int | None
    member: Member
    locale: str
    # The message that holds the button or the menu, or whose button opened the form.
    message_id: int | None = None
    is_message_private: bool = False
    chosen: list[str] | None = None
    answers: dict[str, str] | None = None

    @classmethod
    def from_payload(cls, payload: Payload) -> "ComponentUsed":
        data, member, message = payload["data"], payload.get("member") or {}, payload.get("message") or {}
        inputs = [row["component"] for row in data.get("components", ()) if "component" in row]
        return cls(
            id=int(payload["id"]),
            custom_id=data["custom_id"],
            server_id=optional_id(payload.get("guild_id")),
            channel_id=optional_id(payload.get("channel_id")),
            member=Member.from_payload(member.get("user") or payload["user"], member),
            locale=payload.get("locale", "en-US"),
            message_id=optional_id(message.get("id")),
            is_message_private=bool(message.get("flags", 0) & 64),
            chosen=data.get("values"),
            answers={each["custom_id"]: each.get("value") or "" for each in inputs} if "components" in data else None,
        )


def _option_value(option: Payload, resolved: Payload) -> Any:
    value = option.get("value")
    if option["type"] == 6:
        user = resolved.get("users", {}).get(value, {"id": value})
        return Member.from_payload(user, resolved.get("members", {}).get(value))
    return optional_id(value) if option["type"] in (7, 8) else value


def first_id_at(moment: datetime) -> int:
    """Discord's ids start with the time at which they were made. Not nextcord's, which only the bot should load."""
    return int(moment.timestamp() * 1000 - DISCORD_EPOCH_MS) << 22


def shard_of(server_id: int, shard_count: int) -> int:
    return (server_id >> 22) % shard_count


def timestamp_of(discord_id: int) -> float:
    return ((discord_id >> 22) + DISCORD_EPOCH_MS) / 1000


def optional_id(text: str | None) -> int | None:
    return int(text) if text else None
