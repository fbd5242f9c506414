"""What a message is worth, by its author's roles and its channel. Earning and its explanation both ask here."""

from collections.abc import Iterable

from graphs.levels.xp import settings_of
from tomori.servers.configuration import Configuration
from tomori.servers.snapshot import parents_of


class Rules:
    """A place on a no-XP list is a multiplier of 0."""

    def __init__(self, configuration: Configuration) -> None:
        self.configuration, settings = configuration, configuration.get(settings_of)
        self.server_multiplier = settings.multiplier
        self.roles = _multipliers(settings.role_multipliers, settings.no_xp_roles)
        self.channels = _multipliers(settings.channel_multipliers, settings.no_xp_channels)

    def deciding_role(self, role_ids: Iterable[int]) -> int | None:
        """A no-XP role wins over all others, and then the best multiplier does."""
        listed = [role_id for role_id in role_ids if role_id in self.roles]
        return max(listed, key=lambda role_id: self.roles[role_id] or float("inf"), default=None)

    def deciding_channel(self, channel_id: int) -> int | None:
        """A thread inherits from its channel, and that from its category. No XP wins, and then the nearest does."""
        listed = [
            place for place in (channel_id, *parents_of(channel_id, self.configuration)) if place in self.channels
        ]
        return min(listed, key=lambda place: self.channels[place] > 0, default=None)

    def multiplier(self, role_ids: Iterable[int], channel_id: int) -> float:
        multiplier = self.server_multiplier
        if self.roles and (role := self.deciding_role(role_ids)):
            multiplier *= self.roles[role]
        if self.channels and (place := self.deciding_channel(channel_id)):
            multiplier *= self.channels[place]
        return multiplier


def multiplied(xp: int, multiplier: float) -> int:
    """A small multiplier slows members down, but never rounds their XP away."""
    return round(xp * multiplier) or (1 if xp and multiplier else 0)


def _multipliers(multipliers: dict[str, float], no_xp: list[str]) -> dict[int, float]:
    return {int(each): value for each, value in (multipliers | dict.fromkeys(no_xp, 0)).items()}
