"""A server's features and their settings, as the model reads them. Only what is listed here is ever sent."""

from graphs.document import Json
from graphs.levels.models import LevelSettings
from tomori.servers.snapshot import Snapshot


def features_of(snapshot: Snapshot) -> Json:
    levels = LevelSettings.objects.filter(server=snapshot.server).first() or LevelSettings()
    return {"levels": {name: getattr(levels, name) for name in ("enabled", "xp_min", "xp_max", "cooldown_seconds")}}
