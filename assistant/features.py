"""A server's features and their settings, as the model reads them. Only what is listed here is ever sent."""

from typing import Any

from django.db.models import Model

from graphs.document import Json
from graphs.levels.models import LevelSettings
from memory.notes import memory_is_on
from tomori.servers.snapshot import Snapshot


def features_of(snapshot: Snapshot) -> Json:
    return {"levels": _levels(snapshot), "ai_memory": {"enabled": memory_is_on(snapshot.server)}}


def _levels(snapshot: Snapshot) -> Json:
    levels = LevelSettings.objects.filter(server=snapshot.server).first() or LevelSettings()
    role, channel = snapshot.role_name, snapshot.channel_name
    by_name = {
        "role_multipliers": {role(key): value for key, value in levels.role_multipliers.items()},
        "channel_multipliers": {channel(key): value for key, value in levels.channel_multipliers.items()},
        "no_xp_roles": list(map(role, levels.no_xp_roles)),
        "no_xp_channels": list(map(channel, levels.no_xp_channels)),
        "announce_channel": levels.announce_channel and channel(levels.announce_channel),
    }
    seldom_changed = ["multiplier", "curve_coefficients", "curve_rounding", "max_level", "announce", "announce_text"]
    return {
        **{name: getattr(levels, name) for name in ("enabled", "xp_min", "xp_max", "cooldown_seconds")},
        **_changed(levels, *seldom_changed, "restore_roles_on_rejoin"),
        **{name: value for name, value in by_name.items() if value},
    }


def _changed(row: Model, *names: str) -> dict[str, Any]:
    defaults = type(row)()
    return {name: getattr(row, name) for name in names if getattr(row, name) != getattr(defaults, name)}
