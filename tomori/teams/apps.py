from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import m2m_changed, post_delete, post_save

from tomori.core.offers import Offers
from tomori.core.push import announce


def close_their_pages(instance: Any, **_: Any) -> None:
    announce(instance.team_id, "teammate_removed", user=instance.user_id)


def announce_sign_out(user: Any, **_: Any) -> None:
    for team in user.teams.all() if user else ():
        announce(team.pk, "signed_out", user=user.pk)


def announce_granted_servers(instance: Any, action: str, **_: Any) -> None:
    """The instance is a membership or a server."""
    if action.startswith("post_"):
        announce(instance.team_id, "rights")


def announce_owner(instance: Any, created: bool, **_: Any) -> None:
    if not created:
        announce(instance.pk, "rights")


class TeamsConfig(AppConfig):
    name = "tomori.teams"
    offers = Offers(
        routes="tomori.teams.routes",
        jobs="tomori.teams.jobs",
    )

    def ready(self) -> None:
        # Signals, because staff and cascades change rights too.
        post_delete.connect(close_their_pages, sender="teams.Membership")
        m2m_changed.connect(announce_granted_servers, sender="teams.Membership_editable_servers")
        post_save.connect(announce_owner, sender="teams.Team")
        user_logged_out.connect(announce_sign_out)
