"""What a message or a minute in voice is worth, by roles, channel and day."""

import math
from collections.abc import Iterable
from datetime import datetime

from graphs.levels.models import LevelSettings
from graphs.levels.xp import settings_of
from tomori.servers.configuration import Configuration
from tomori.servers.snapshot import parents_of, roles_in

RoleStacking, ChannelStacking = LevelSettings.RoleStacking, LevelSettings.ChannelStacking

# Many multiplied roles could otherwise overflow.
LARGEST_PRODUCT = 1_000_000


class Rules:
    """A place on a no-XP list is a multiplier of 0."""

    def __init__(self, configuration: Configuration) -> None:
        self.configuration = configuration
        self.settings = settings = configuration.get(settings_of)
        self.totals = settings.curve.totals
        self.roles = _multipliers(settings.role_multipliers, settings.no_xp_roles)
        self.channels = _multipliers(settings.channel_multipliers, settings.no_xp_channels)

    def deciding_roles(self, role_ids: Iterable[int]) -> list[int]:
        """A no-XP role wins over all others."""
        if not (listed := [role_id for role_id in role_ids if role_id in self.roles]):
            return []
        smallest, stacking = min(listed, key=self.roles.__getitem__), self.settings.role_stacking
        if not self.roles[smallest] or stacking == RoleStacking.SMALLEST:
            return [smallest]
        if stacking == RoleStacking.LARGEST:
            return [max(listed, key=self.roles.__getitem__)]
        if stacking == RoleStacking.HIGHEST:
            known = roles_in(self.configuration)
            return [max(listed, key=lambda each: (known[each].position if each in known else 0, -each))]
        return listed

    def deciding_channel(self, channel_id: int) -> int | None:
        """A thread inherits from its channel, and that from its category. No XP wins, and then the nearest does."""
        listed = [
            place for place in (channel_id, *parents_of(channel_id, self.configuration)) if place in self.channels
        ]
        return min(listed, key=lambda place: self.channels[place] > 0, default=None)

    def scheduled_multiplier(self, at: datetime) -> float:
        """Of several that apply on a day, the largest counts."""
        day = at.astimezone(self.configuration.server.zone).date()
        written = day.isoformat()
        applying = [
            each["multiplier"]
            for each in self.settings.scheduled_multipliers
            if (each["first_day"] or written) <= written <= (each["last_day"] or written)
            and (not each["weekdays"] or day.isoweekday() in each["weekdays"])
        ]
        return float(max(applying, default=1))

    def multiplier(self, role_ids: Iterable[int], channel_id: int, at: datetime) -> float:
        multiplier = self.settings.multiplier
        if self.settings.scheduled_multipliers:
            multiplier *= self.scheduled_multiplier(at)
        if self.roles or self.channels:
            multiplier *= self._of_roles_and_channel(role_ids, channel_id)
        return multiplier

    def _of_roles_and_channel(self, role_ids: Iterable[int], channel_id: int) -> float:
        of_roles = [self.roles[each] for each in self.deciding_roles(role_ids)]
        place = self.deciding_channel(channel_id) if self.channels else None
        channel = self.channels[place] if place else 1
        adds = self.settings.role_stacking == RoleStacking.ADD
        role = _added(of_roles) if adds else min(math.prod(of_roles), LARGEST_PRODUCT)
        if not role or not channel:
            return 0
        match self.settings.channel_stacking:
            case ChannelStacking.ADD:
                return _added([role, channel])
            case ChannelStacking.LARGEST:
                return max(role, channel)
            case ChannelStacking.CHANNEL:
                return channel if place else role
            case ChannelStacking.ROLE:
                return role if of_roles else channel
        return role * channel


def rules_in(configuration: Configuration) -> Rules:
    """Built once for each change to the settings, the roles or the channels."""
    return configuration.derive(Rules)


def multiplied(xp: int, multiplier: float) -> int:
    """A small multiplier slows members down, but never rounds their XP away."""
    return round(xp * multiplier) or (1 if xp and multiplier else 0)


def _added(multipliers: list[float]) -> float:
    """×2 and ×1.5 are bonuses of 100% and 50%, which add up to ×2.5."""
    return max(0, round(1 + sum(each - 1 for each in multipliers), 4))


def _multipliers(multipliers: dict[str, float], no_xp: list[str]) -> dict[int, float]:
    return {int(each): value for each, value in (multipliers | dict.fromkeys(no_xp, 0)).items()}
