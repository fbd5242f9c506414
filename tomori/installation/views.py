from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from tomori.core.errors import NotAllowed, Refused
from tomori.installation.forms import PassphraseForm
from tomori.installation.held import held_kinds, held_summary
from tomori.installation.passphrase import has_passphrase
from tomori.servers.access import editable_server_for, may_edit, server_for
from tomori.web.forms import posted
from tomori.web.pages import SignedInRequest


@sensitive_post_parameters()
def backup_passphrase(request: SignedInRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise NotAllowed(_("Only the operator can do this."))
    form = PassphraseForm(posted(request))
    if not form.is_valid():
        return render(request, "installation/passphrase.html", {"form": form, "is_set": has_passphrase()})
    form.save()
    messages.success(request, _("The passphrase is set. It opens every backup that is made from now on."))
    return redirect("home")


def held(request: SignedInRequest, server_id: int) -> HttpResponse:
    if request.method != "POST":
        server = server_for(request.user, server_id)
        context = {"server": server, "groups": held_summary(server), "can_edit": may_edit(request.user, server)}
        return render(request, "installation/held.html", context)
    server = editable_server_for(request.user, server_id)
    kind, action = held_kinds().get(request.POST.get("kind", "")), request.POST.get("action")
    if kind is None or action not in ("send", "drop"):
        raise Refused(_("Choose Send or Drop."))
    one = request.POST.get("id", "")
    rows = kind.rows(server).filter(pk=one[:18]) if one.isascii() and one.isdecimal() else kind.rows(server)
    count = kind.send(rows) if action == "send" else kind.drop(rows)
    done = _("Queued to go out: %(count)d.") if action == "send" else _("Dropped: %(count)d.")
    messages.success(request, done % {"count": count})
    return redirect("held", server.pk)
