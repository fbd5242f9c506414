"""The sandbox's state, in Discord's own shapes, and who may do what in it."""

import secrets
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from tomori.servers.permissions import EVERY_PERMISSION, HIDDEN_CHANNEL, THREADS, ChannelType, Permission

Json = dict[str, Any]

DISCORD_EPOCH_MS = 1_420_070_400_000
# Ids this low date from before Discord opened, so they belong to nothing real.
BOT_ID = "10000000000000001"
TIMEOUT = "communication_disabled_until"
KEPT_IN_A_TIMEOUT = Permission.VIEW_CHANNEL | Permission.READ_MESSAGE_HISTORY


class ApiError(Exception):
    def __init__(self, status: int, code: int, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code
        self.body: Json = {"message": message, "code": code}
        self.headers: dict[str, str] = {}


def invalid(cause: str) -> ApiError:
    return ApiError(400, 50035, f"Invalid Form Body: {cause}")


def missing_permissions() -> ApiError:
    return ApiError(403, 50013, "Missing Permissions")


def now() -> str:
    return datetime.now(UTC).isoformat()


def user(user_id: str, name: str, *, bot: bool = False) -> Json:
    person = {"id": user_id, "username": name.lower(), "global_name": name, "discriminator": "0", "avatar": None}
    return person | ({"username": name, "bot": True} if bot else {})


def member(person: Json, roles: list[str], **details: Any) -> Json:
    fixed = {"nick": None, "premium_since": None, "pending": False, "deaf": False, "mute": False, "flags": 0}
    return {"user": person, "roles": roles, "joined_at": now(), TIMEOUT: None, **fixed, **details}


def is_timed_out(someone: Json) -> bool:
    return bool(someone.get(TIMEOUT)) and datetime.fromisoformat(someone[TIMEOUT]) > datetime.now(UTC)


class World:
    """Hold `lock` to read or change it. A guild keeps its roles, channels and members in dicts, by id."""

    def __init__(self, state: Json | None = None) -> None:
        self.lock = threading.RLock()
        self.state: Json = state or {
            "guilds": {},
            "dms": {},
            "closed_dms": [],
            "messages": {},
            "commands": {},
            "last_id": 0,
        }
        # A state that an earlier release stored has none of these.
        for part in ("reactions", "thread_members", "voice_states", "timeouts_of_leavers"):
            self.state.setdefault(part, {})
        self.guilds: dict[str, Json] = self.state["guilds"]
        self.bot = user(BOT_ID, "Tomori", bot=True)
        self.token = secrets.token_urlsafe(24)
        self.enabled_intents = {"members", "message_content"}
        # Whether a channel that the bot cannot view reaches it without its name.
        self.hides_channels = False
        self.watchers: list[Callable[[str, Json], None]] = []
        self.command_creates: dict[str, list[float]] = {}
        self.typing_until: dict[str, float] = {}

    def new_id(self) -> str:
        self.state["last_id"] = max(self.state["last_id"] + 1, (int(time.time() * 1000) - DISCORD_EPOCH_MS) << 22)
        return str(self.state["last_id"])

    def emit(self, name: str, payload: Json) -> None:
        for watcher in self.watchers:
            watcher(name, payload)

    def emit_in(self, channel: Json, name: str, payload: Json) -> None:
        """The bot hears only of channels that it can view."""
        if self.may(BOT_ID, channel, Permission.VIEW_CHANNEL):
            self.emit(name, payload | ({"guild_id": channel["guild_id"]} if "guild_id" in channel else {}))

    def guild(self, guild_id: str) -> Json:
        if guild_id not in self.guilds:
            raise ApiError(404, 10004, "Unknown Guild")
        return self.guilds[guild_id]

    def member(self, guild_id: str, user_id: str) -> Json:
        found: Json | None = self.guild(guild_id)["members"].get(user_id)
        if found is None:
            raise ApiError(404, 10007, "Unknown Member")
        return found

    def user(self, user_id: str) -> Json:
        places = (guild["members"][user_id]["user"] for guild in self.guilds.values() if user_id in guild["members"])
        found: Json | None = next(places, None)
        if found is None:
            raise ApiError(404, 10013, "Unknown User")
        return found

    def channel(self, channel_id: str) -> Json:
        for channels in (self.state["dms"], *(guild["channels"] for guild in self.guilds.values())):
            if channel_id in channels:
                found: Json = channels[channel_id]
                return found
        raise ApiError(404, 10003, "Unknown Channel")

    def dm_channel(self, user_id: str) -> Json:
        dms: dict[str, Json] = self.state["dms"]
        channel = next((each for each in dms.values() if each["recipients"][0]["id"] == user_id), None)
        if channel is None:
            channel = {"id": self.new_id(), "type": 1, "recipients": [self.user(user_id)]}
            dms[channel["id"]] = channel
        return channel

    def permissions(self, guild_id: str, user_id: str, channel: Json | None = None) -> int:
        guild, held = self.guild(guild_id), self.member(guild_id, user_id)["roles"]
        granted = 0
        for role_id in (guild_id, *held):
            granted |= int(guild["roles"][role_id]["permissions"])
        if user_id == guild["owner_id"] or granted & Permission.ADMINISTRATOR:
            return EVERY_PERMISSION
        is_outside = (
            channel and channel["type"] == ChannelType.PRIVATE_THREAD and user_id not in self.thread_members(channel)
        )
        if channel and channel["type"] in THREADS:
            channel = guild["channels"][channel["parent_id"]]
        for holders in ([guild_id], held, [user_id]):
            allow = deny = 0
            for overwrite in channel["permission_overwrites"] if channel else []:
                if overwrite["id"] in holders:
                    allow, deny = allow | int(overwrite["allow"]), deny | int(overwrite["deny"])
            granted = granted & ~deny | allow
        if is_timed_out(self.member(guild_id, user_id)):
            granted &= KEPT_IN_A_TIMEOUT
        return 0 if is_outside and not granted & Permission.MANAGE_THREADS else granted

    def may(self, user_id: str, channel: Json, permission: Permission) -> bool:
        return "guild_id" not in channel or bool(self.permissions(channel["guild_id"], user_id, channel) & permission)

    def require(self, user_id: str, channel: Json, *permissions: Permission) -> None:
        if not self.may(user_id, channel, Permission.VIEW_CHANNEL):
            raise ApiError(403, 50001, "Missing Access")
        if not all(self.may(user_id, channel, permission) for permission in permissions):
            raise missing_permissions()

    def require_no_timeout(self, user_id: str, channel: Json) -> None:
        """For what takes no permission that a timeout could remove."""
        guild_id = channel.get("guild_id")
        is_in_timeout = guild_id and is_timed_out(self.member(guild_id, user_id))
        if is_in_timeout and not self.may(user_id, channel, Permission.ADMINISTRATOR):
            raise missing_permissions()

    def height(self, guild_id: str, role_id: str) -> tuple[int, int]:
        return self.guild(guild_id)["roles"][role_id]["position"], -int(role_id)

    def rank(self, guild_id: str, user_id: str) -> tuple[int, int]:
        return max(self.height(guild_id, each) for each in (guild_id, *self.member(guild_id, user_id)["roles"]))

    def set_role_as_bot(self, guild_id: str, user_id: str, role_id: str, *, held: bool) -> None:
        roles, target = self.guild(guild_id)["roles"], self.member(guild_id, user_id)
        if role_id not in roles or role_id == guild_id:
            raise ApiError(404, 10011, "Unknown Role")
        below_bot = self.rank(guild_id, BOT_ID) > self.height(guild_id, role_id)
        if (
            roles[role_id]["managed"]
            or not below_bot
            or not self.permissions(guild_id, BOT_ID) & Permission.MANAGE_ROLES
        ):
            raise missing_permissions()
        if (role_id in target["roles"]) != held:
            others = [each for each in target["roles"] if each != role_id]
            self.change_member(guild_id, user_id, roles=[*others, role_id] if held else others)

    def change_member(self, guild_id: str, user_id: str, **changes: Any) -> None:
        changed = self.member(guild_id, user_id)
        changed.update(changes)
        self.emit("GUILD_MEMBER_UPDATE", {**changed, "guild_id": guild_id})

    def add_guild(self, guild: Json) -> None:
        self.guilds[guild["id"]] = guild
        self.emit("GUILD_CREATE", self.guild_payload(guild))

    def emit_guild_update(self, guild: Json) -> None:
        fields = {name: value for name, value in guild.items() if name not in ("channels", "members")}
        self.emit("GUILD_UPDATE", fields | {"roles": list(guild["roles"].values())})

    def guild_payload(self, guild: Json) -> Json:
        """As on Discord without the presence intent, only the bot and those in voice are listed."""
        channels = list(guild["channels"].values())
        in_voice = self.state["voice_states"].get(guild["id"], {})
        return guild | {
            "unavailable": False,
            "roles": list(guild["roles"].values()),
            "channels": [self.channel_payload(each) for each in channels if each["type"] not in THREADS],
            "threads": [each for each in channels if each["type"] in THREADS and self._is_listed_thread(each)],
            "members": [guild["members"][each] for each in (BOT_ID, *in_voice)],
            "voice_states": list(in_voice.values()),
            "member_count": len(guild["members"]),
        }

    def _is_listed_thread(self, thread: Json) -> bool:
        is_active = not thread.get("thread_metadata", {}).get("archived")
        return is_active and self.may(BOT_ID, thread, Permission.VIEW_CHANNEL)

    def channel_payload(self, channel: Json) -> Json:
        if not self.hides_channels or self.may(BOT_ID, channel, Permission.VIEW_CHANNEL):
            return channel
        denied = {"id": channel["guild_id"], "type": 0, "allow": "0", "deny": str(int(Permission.VIEW_CHANNEL))}
        return channel | {"name": "___hidden___", "flags": HIDDEN_CHANNEL, "permission_overwrites": [denied]}

    def change_thread(self, thread: Json, **metadata: bool) -> None:
        """Set `archived` or `locked`."""
        thread.setdefault("thread_metadata", {}).update(metadata)
        self.emit("THREAD_UPDATE", thread)

    def require_active(self, channel: Json) -> None:
        if channel.get("thread_metadata", {}).get("archived"):
            raise ApiError(400, 50083, "Thread is archived")

    def require_unlocked(self, user_id: str, channel: Json) -> None:
        is_locked = channel.get("thread_metadata", {}).get("locked")
        if is_locked and not self.may(user_id, channel, Permission.MANAGE_THREADS):
            raise ApiError(403, 160005, "Thread is locked")

    def thread_members(self, thread: Json) -> list[str]:
        found: list[str] = self.state["thread_members"].get(thread["id"], [])
        return found

    def may_invite(self, user_id: str, thread: Json) -> bool:
        is_open = thread.get("thread_metadata", {}).get("invitable", True)
        return is_open or thread.get("owner_id") == user_id or self.may(user_id, thread, Permission.MANAGE_THREADS)

    def join_thread(self, thread: Json, user_id: str) -> None:
        if user_id in self.thread_members(thread):
            return
        members = self.state["thread_members"][thread["id"]] = [*self.thread_members(thread), user_id]
        if user_id == BOT_ID and thread["type"] == ChannelType.PRIVATE_THREAD:
            self.emit("THREAD_CREATE", thread)
        added = [{"id": thread["id"], "user_id": user_id, "join_timestamp": now(), "flags": 0}]
        change = {"id": thread["id"], "member_count": len(members), "added_members": added}
        self.emit_in(thread, "THREAD_MEMBERS_UPDATE", change)
