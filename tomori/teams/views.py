from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tomori.core.errors import NotAllowed
from tomori.installation.passphrase import has_passphrase
from tomori.saving.api import STARTED_FROM
from tomori.saving.forms import one_save_at_a_time, started_from
from tomori.saving.merging import merge_sets
from tomori.teams.access import may_create_teams, owned_team_for, team_for
from tomori.teams.forms import TeamForm
from tomori.teams.links import invitation_link, usable_links
from tomori.teams.models import Membership
from tomori.teams.teams import create_team, hand_over, remove_teammate
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest

# Once for each sign-in. After that, a notice on every page asks.
ASKED_FOR_PASSPHRASE = "asked_for_passphrase"


def home(request: SignedInRequest) -> HttpResponse:
    if request.user.is_superuser and not has_passphrase() and not request.session.get(ASKED_FOR_PASSPHRASE):
        request.session[ASKED_FOR_PASSPHRASE] = True
        return redirect("backup_passphrase")
    mine = request.user.teams.all()
    return redirect("team", mine[0].slug) if len(mine) == 1 else redirect("teams")


def teams(request: SignedInRequest) -> HttpResponse:
    form = TeamForm(posted(request)) if may_create_teams(request.user) else None
    if form is None and request.method == "POST":
        raise NotAllowed(_("Only staff create teams here. Ask a team's owner for an invitation."))
    if form and form.is_valid():
        return redirect("team", create_team(name=form.cleaned_data["name"], owner=request.user).slug)
    return render(request, "teams/teams.html", {"teams": request.user.teams.all(), "form": form})


def teammates(request: SignedInRequest, slug: str) -> HttpResponse:
    inviting = request.method == "POST"
    team = (owned_team_for if inviting else team_for)(request.user, slug)
    context = {
        "team": team,
        "new_link": invitation_link(team) if inviting else None,
        "invitations": usable_links().filter(team=team).order_by("pk"),
        "memberships": team.memberships.select_related("user").prefetch_related("editable_servers").order_by("pk"),
        "servers": team.servers.all(),
        "is_owner": team.owner_id == request.user.pk,
    }
    return render(request, "teams/teammates.html", context)


def _membership_for_owner(request: SignedInRequest, slug: str, user_id: int) -> Membership:
    return get_object_or_404(Membership, team=owned_team_for(request.user, slug), user_id=user_id)


@require_POST
@one_save_at_a_time
def set_rights(request: SignedInRequest, slug: str, user_id: int) -> HttpResponse:
    membership = _membership_for_owner(request, slug, user_id)
    chosen = request.POST.getlist("servers")
    if isinstance(base := started_from(request.POST, STARTED_FROM).get("servers"), list):
        chosen = merge_sets(
            list(map(str, base)), chosen, [str(server.pk) for server in membership.editable_servers.all()]
        )
    membership.editable_servers.set([server for server in membership.team.servers.all() if str(server.pk) in chosen])
    messages.success(request, _("Saved what %(name)s may edit.") % {"name": membership.user.name})
    return redirect("teammates", slug)


@require_POST
def make_owner(request: SignedInRequest, slug: str, user_id: int) -> HttpResponse:
    hand_over(_membership_for_owner(request, slug, user_id))
    return redirect("teammates", slug)


@require_POST
def remove(request: SignedInRequest, slug: str, user_id: int) -> HttpResponse:
    remove_teammate(_membership_for_owner(request, slug, user_id))
    return redirect("teammates", slug)


@require_POST
def leave(request: SignedInRequest, slug: str) -> HttpResponse:
    remove_teammate(team_for(request.user, slug).memberships.get(user=request.user))
    return redirect("home")


@require_POST
def revoke_invitation(request: SignedInRequest, slug: str, link_id: int) -> HttpResponse:
    get_object_or_404(owned_team_for(request.user, slug).invitations, pk=link_id).delete()
    return redirect("teammates", slug)
