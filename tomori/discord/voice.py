"""Who is in which voice channel. Discord says only where someone is now, so the bot remembers where they were."""

from datetime import datetime

from tomori.discord.events import Member, Payload, VoiceMoved, optional_id


class VoiceStates:
    def __init__(self) -> None:
        self.by_server: dict[int, dict[int, int]] = {}

    def server_seen(self, guild: Payload) -> None:
        states = guild.get("voice_states", ())
        self.by_server[int(guild["id"])] = {int(each["user_id"]): int(each["channel_id"]) for each in states}

    def moves(self, state: Payload, at: datetime) -> list[object]:
        """Muting and deafening come as the same event, and are no move."""
        if not (server_id := optional_id(state.get("guild_id"))):
            return []
        places, account_id = self.by_server.setdefault(server_id, {}), int(state["user_id"])
        before, after = places.pop(account_id, None), optional_id(state["channel_id"])
        if after:
            places[account_id] = after
        if before == after or not (member := state.get("member")):
            return []
        return [VoiceMoved(server_id, Member.from_payload(member["user"], member), before, after, at)]
