"""The times in which the bot did not hear a server: while it was stopped, had lost its session, or Discord was down."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta

from tomori.discord.events import Outage, Payload
from tomori.servers.permissions import HOLDS_MESSAGES

# The key under which a GUILD_CREATE takes its `Outage` through the inbox.
OUTAGE = "__outage__"
RECORD_EVERY = timedelta(seconds=10)


class Outages:
    def __init__(self) -> None:
        self.since: dict[str, datetime] = {}
        self.recorded: dict[int, datetime] = {}

    def begin(self, server_ids: Iterable[str], since: datetime | None) -> None:
        """`since` is None at the very first connection."""
        if since:
            self.since = dict.fromkeys(server_ids, since) | self.since

    def end(self, guild: Payload) -> Outage | None:
        if guild.get("unavailable") or not (since := self.since.pop(guild["id"], None)):
            return None
        last_message_ids = {
            int(channel["id"]): int(channel["last_message_id"])
            for channel in (*guild.get("channels", ()), *guild.get("threads", ()))
            if channel["type"] in HOLDS_MESSAGES and channel.get("last_message_id")
        }
        return Outage(since, datetime.now(UTC), last_message_ids)

    def to_record(self, heard_at: Mapping[int, datetime | None], queue_seconds: float) -> dict[int, datetime]:
        """By shard. What still waits in the inbox would be lost with the process, so it does not count as heard."""
        handled = datetime.now(UTC) - timedelta(seconds=queue_seconds)
        moments = {number: min(at, handled) for number, at in heard_at.items() if at}
        due = {
            number: at
            for number, at in moments.items()
            if number not in self.recorded or at - self.recorded[number] >= RECORD_EVERY
        }
        self.recorded |= due
        return due
