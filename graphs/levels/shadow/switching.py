"""Starting shadow mode, and going live. The outbox does the withholding."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.levels.rewards import fingerprint, live_role_graph
from graphs.levels.role_sync import prepare_sync, stop_sync
from graphs.levels.transfer.applying import AT_WORK
from graphs.levels.xp import lock_xp, settings_of
from graphs.runtime.shadow import leave_shadow
from tomori.core.errors import Conflict
from tomori.servers.configuration import configuration_of, lock_server
from tomori.servers.models import Server
from tomori.teams.models import User


@transaction.atomic
def start_shadow(server: Server) -> None:
    """It turns levels on, in the same transaction, so that no level-up comes between the two."""
    stop_sync(server)
    settings = lock_xp(server)
    Server.objects.filter(pk=server.pk, shadow_since=None).update(shadow_since=timezone.now())
    if not settings.enabled:
        settings.enabled = True
        settings.save()


def preview_version(server: Server) -> str:
    """Changes with what could turn a previewed sync into quite another: the rewards, the curve or an import."""
    imported = server.xp_imports.exclude(applied_at=None).order_by("moved_at").values_list("pk", "state").last()
    return repr((fingerprint(configuration_of(server.pk).get(live_role_graph)), settings_of(server).curve, imported))


def set_shadow(server: Server, *, on: bool, by: User) -> None:
    """For a script, which has seen no preview, so going live changes nobody's roles."""
    if on:
        start_shadow(server)
    else:
        go_live(server, by=by, previewed="", syncs=False, take_unearned=False)


def go_live(server: Server, *, by: User, previewed: str, syncs: bool, take_unearned: bool) -> int:
    """Returns the number of role changes that the sync has to make."""
    # Before the lock, since it reads every member.
    sync = prepare_sync(server, by=by, take_unearned=take_unearned) if syncs else None
    with transaction.atomic():
        if not lock_server(server.pk).server.shadow_since:
            raise Conflict(_("This server is live already."))
        if server.xp_imports.filter(state__in=AT_WORK).exists():
            raise Conflict(_("An import is still being written. Go live once it is done."))
        if syncs and previewed != preview_version(server):
            raise Conflict(
                _("The rewards or the XP have changed since this preview. Reload the page to see the new one.")
            )
        Server.objects.filter(pk=server.pk).update(shadow_since=None, live_since=timezone.now())
        leave_shadow(server)
        if sync:
            sync.save()
    return sync.total if sync else 0
