"""Members whom an admin keeps off the leaderboards. They are shown again when they next earn XP themselves."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from graphs.levels.boards import shown
from graphs.levels.ranks import drop_bands, updating_bands
from tomori.core.errors import Refused
from tomori.servers.configuration import lock_server
from tomori.servers.models import Server


@transaction.atomic
def set_hidden(server: Server, account_id: int, *, hidden: bool) -> None:
    with updating_bands((lock_server(server.pk), [account_id])):
        server.xp.filter(account_id=account_id).update(hidden=hidden)


@transaction.atomic
def hide_former_members(server: Server) -> int:
    if not server.has_bot:
        raise Refused(_("The bot is not in this server, so it cannot tell who has left."))
    lock_server(server.pk)
    drop_bands(server.pk)
    return shown(server).filter(~Exists(server.members.filter(account_id=OuterRef("account_id")))).update(hidden=True)
