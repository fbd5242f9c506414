from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete

from tomori.live import announce


def close_their_pages(instance: Any, **_: Any) -> None:
    announce(instance.team_id, "teammate_removed", user=instance.user_id)


class TeamsConfig(AppConfig):
    name = "tomori.teams"

    def ready(self) -> None:
        # A signal, because staff and cascades remove teammates too.
        post_delete.connect(close_their_pages, sender="teams.Membership")
