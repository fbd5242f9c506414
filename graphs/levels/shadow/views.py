from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from graphs.levels.shadow import report, switching
from graphs.runtime.shadow import outstanding_in
from tomori.core.text import grouped
from tomori.servers.access import editable_server_for, may_edit, server_for
from tomori.web.pages import SignedInRequest


def page(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    context = {"server": server, "can_edit": may_edit(request.user, server)}
    if not server.shadow_since:
        return render(request, "levels/shadow_start.html", context)
    context |= {
        # Read first, so that a change while the page is drawn makes it stale.
        "previewed": switching.preview_version(server),
        "totals": report.withheld_totals(server),
        "latest": report.latest_withheld(server),
        "differences": report.role_differences(server),
        "outstanding": outstanding_in(server),
    }
    return render(request, "levels/shadow_report.html", context)


@require_POST
def start(request: SignedInRequest, server_id: int) -> HttpResponse:
    switching.start_shadow(editable_server_for(request.user, server_id))
    return redirect("shadow_mode", server_id)


@require_POST
def go_live(request: SignedInRequest, server_id: int) -> HttpResponse:
    changes = switching.go_live(
        editable_server_for(request.user, server_id),
        by=request.user,
        previewed=request.POST.get("previewed", ""),
        syncs="sync" in request.POST,
        take_unearned="take_unearned" in request.POST,
    )
    if not changes:
        messages.success(request, _("This server is live."))
        return redirect("server", server_id)
    messages.success(request, _("This server is live. Roles to change: %(count)s.") % {"count": grouped(changes)})
    return redirect("level_roles", server_id)
