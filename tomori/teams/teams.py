import itertools

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from tomori.errors import Refused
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


def hand_over(membership: Membership) -> None:
    Team.objects.filter(pk=membership.team_id).update(owner=membership.user)
