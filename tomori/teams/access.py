"""Permission is part of the lookup, so another team's row looks the same as a missing one."""

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from tomori.core.errors import NotAllowed
from tomori.teams.models import Team, User


def team_for(user: User, slug: str) -> Team:
    return get_object_or_404(Team, slug=slug, members=user)


def owned_team_for(user: User, slug: str) -> Team:
    team = team_for(user, slug)
    require_owner(user, team)
    return team


def require_owner(user: User, team: Team | None) -> None:
    if team is None or team.owner_id != user.pk:
        raise NotAllowed(_("Only the team's owner can do this."))


def may_create_teams(user: User) -> bool:
    return bool(user.is_staff or settings.ANYONE_CREATES_TEAMS)
