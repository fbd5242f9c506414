import itertools
from typing import Any

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from tomori.core.errors import Refused
from tomori.teams.models import Membership, Team, User


@transaction.atomic
def create_team(*, name: str, owner: User, slug: str | None = None, grants_any_role: bool = False) -> Team:
    team = Team(name=name, slug=_free_slug(name) if slug is None else slug, owner=owner)
    team.full_clean()
    team.save()
    Membership.objects.create(team=team, user=owner, grants_any_role=grants_any_role)
    return team


def _free_slug(name: str) -> str:
    base = slugify(name)[:70] or "team"
    candidates = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    return next(slug for slug in candidates if not Team.objects.filter(slug=slug).exists())


def remove_teammate(membership: Membership) -> None:
    if membership.team.owner_id == membership.user_id:
        raise Refused(_("A team needs its owner. Hand the team over first."))
    membership.delete()


@transaction.atomic
def hand_over(membership: Membership) -> None:
    """The old owner may still edit the team's present servers."""
    team = membership.team
    team.memberships.get(user=team.owner_id).editable_servers.set(team.servers.all())
    team.owner = membership.user
    team.save(update_fields=["owner"])


def rights_in(team: Team, user: User) -> dict[str, Any]:
    is_owner = team.owner_id == user.pk
    granted = [] if is_owner else list(team.servers.filter(editors__user=user, editors__team=team).order_by("pk"))
    return {"is_owner": is_owner, "granted_servers": [str(server.pk) for server in granted]}
