"""A server's features and their settings, as the model reads them. Only what is listed here is ever sent."""

from typing import Any

from django.db.models import Model

from graphs.custom_commands.models import CustomCommand
from graphs.document.graph import Json
from graphs.levels.models import LevelSettings
from memory.chat.models import ChatSettings
from memory.notes import memory_is_on
from tomori.core.masking import mask
from tomori.core.text import shorten
from tomori.servers.configuration import Configuration
from tomori.servers.models import Server
from tomori.servers.snapshot import Snapshot

# Further commands are listed by name only.
MAX_DESCRIBED_COMMANDS = 10
MAX_TEXT = 100


def features_of(configuration: Configuration, snapshot: Snapshot) -> Json:
    levels, commands, chat = configuration.get(_settings_of)
    return {
        "levels": _levels(levels, snapshot),
        "custom_commands": _custom_commands(commands, snapshot),
        "chat": _chat(chat, snapshot),
        "ai_memory": {"enabled": memory_is_on(snapshot.server)},
    }


def _settings_of(server: Server) -> tuple[LevelSettings, list[CustomCommand], ChatSettings]:
    return (
        LevelSettings.objects.filter(server=server).first() or LevelSettings(),
        list(CustomCommand.objects.filter(server=server)),
        ChatSettings.objects.select_related("persona").filter(server=server).first() or ChatSettings(),
    )


def _chat(chat: ChatSettings, snapshot: Snapshot) -> Json:
    by_name = {"channels": list(map(snapshot.channel_name, chat.channel_ids)), "persona": str(chat.persona or "")}
    chosen = {name: value for name, value in by_name.items() if value}
    return {"enabled": chat.enabled, **_changed(chat, "cooldown_seconds", "daily_quota"), **chosen}


def _custom_commands(commands: list[CustomCommand], snapshot: Snapshot) -> Json:
    described: Json = {str(each): "" if each.enabled else "off" for each in commands}
    for each in commands[:MAX_DESCRIBED_COMMANDS]:
        roles = {
            name: list(map(snapshot.role_name, getattr(each, name))) for name in ("allowed_roles", "blocked_roles")
        }
        more = {"options": [option["name"] for option in each.options], **roles}
        described[str(each)] = {
            **_changed(each, "description", "enabled", "private", "embed", "cooldown_seconds"),
            **{name: value for name, value in more.items() if value},
            **({} if each.graph_id else {"reply": shorten(mask(each.reply), MAX_TEXT)}),
        }
    return described


def _levels(levels: LevelSettings, snapshot: Snapshot) -> Json:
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
