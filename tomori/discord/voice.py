"""Who is in which voice channel, and since when. Discord says only where someone is now.

Time is counted up to the latest thing that came through the socket, and from no earlier than that socket was opened.
So none is counted while the bot may have missed someone leaving.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from time import time

from tomori.discord.events import InVoice, Member, Payload, TimeInVoice, VoiceMoved, optional_id, shard_of

# Ours, not Discord's: the server's socket is still alive.
STILL_CONNECTED = "STILL_CONNECTED"


@dataclass
class VoiceChannel:
    counted_ms: int
    present: dict[int, InVoice] = field(default_factory=dict)


@dataclass
class VoiceServer:
    afk_channel_id: int | None = None
    # Only those with somebody in them.
    channels: dict[int, VoiceChannel] = field(default_factory=dict)
    channel_of: dict[int, int] = field(default_factory=dict)

    def enter(self, state: Payload, at_ms: int, *, is_bot: bool) -> None:
        account_id, channel_id = int(state["user_id"]), int(state["channel_id"])
        # A stage's audience is suppressed.
        is_muted = any(state.get(switch) for switch in ("mute", "self_mute", "suppress"))
        is_deafened = any(state.get(switch) for switch in ("deaf", "self_deaf"))
        channel = self.channels.setdefault(channel_id, VoiceChannel(at_ms))
        channel.present[account_id] = InVoice(account_id, is_bot, is_muted, is_deafened)
        self.channel_of[account_id] = channel_id

    def leave(self, account_id: int) -> None:
        if channel_id := self.channel_of.pop(account_id, None):
            del self.channels[channel_id].present[account_id]
            if not self.channels[channel_id].present:
                del self.channels[channel_id]


class VoiceStates:
    """`socket_opened` and `occupied_servers` are for the gateway's thread, and the rest for the inbox's."""

    def __init__(self) -> None:
        self.by_server: dict[int, VoiceServer] = {}
        self.shard_count = 1
        self.opened_ms: dict[int, int] = {}

    def socket_opened(self, shard: int, shard_count: int) -> None:
        self.shard_count, self.opened_ms[shard] = shard_count, int(time() * 1000)

    def occupied_servers(self, shard: int) -> list[int]:
        return [pk for pk, server in self.by_server.copy().items() if server.channels and self._shard_of(pk) == shard]

    def _shard_of(self, server_id: int) -> int:
        return shard_of(server_id, self.shard_count)

    def note(self, name: str, payload: Payload, at: float) -> None:
        """Follows the events about whole servers."""
        if name in ("READY", "GUILD_DELETE"):
            # Nothing is known of these until their GUILD_CREATE, which can take long.
            for guild in payload.get("guilds", [payload]):
                self.by_server.pop(int(guild["id"]), None)
        elif name == "GUILD_CREATE":
            server = self.by_server[int(payload["id"])] = VoiceServer(optional_id(payload.get("afk_channel_id")))
            bots = {each["user"]["id"] for each in payload.get("members", ()) if each["user"].get("bot")}
            for state in payload.get("voice_states", ()):
                server.enter(state, int(at * 1000), is_bot=state["user_id"] in bots)
        elif name == "GUILD_UPDATE" and (known := self.by_server.get(int(payload["id"]))):
            known.afk_channel_id = optional_id(payload.get("afk_channel_id"))

    def still_connected(self, payload: Payload, at: datetime) -> list[object]:
        server = self.by_server.get(server_id := int(payload["guild_id"]))
        return [*self._count(server_id, set(server.channels), at)] if server else []

    def change(self, state: Payload, at: datetime) -> list[object]:
        """Muting and deafening come as the same event, and are no move."""
        if not (server_id := optional_id(state.get("guild_id"))):
            return []
        server, account_id = self.by_server.setdefault(server_id, VoiceServer()), int(state["user_id"])
        before, after = server.channel_of.get(account_id), optional_id(state["channel_id"])
        member = Member.from_payload(state["member"]["user"], state["member"]) if state.get("member") else None
        events: list[object] = [*self._count(server_id, server.channels.keys() & {before, after}, at)]
        server.leave(account_id)
        if after:
            server.enter(state, int(at.timestamp() * 1000), is_bot=bool(member and member.is_bot))
        if member and before != after:
            events.append(VoiceMoved(server_id, member, before, after, at))
        return events

    def _count(self, server_id: int, channel_ids: set[int], at: datetime) -> Iterator[TimeInVoice]:
        server, end = self.by_server[server_id], int(at.timestamp() * 1000)
        for channel_id in channel_ids:
            channel = server.channels[channel_id]
            start = max(channel.counted_ms, self.opened_ms.get(self._shard_of(server_id), end))
            channel.counted_ms = max(channel.counted_ms, end)
            if start < end:
                is_afk = channel_id == server.afk_channel_id
                yield TimeInVoice(server_id, channel_id, is_afk, list(channel.present.values()), start, end)
