from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from graphs.custom_commands.registration import state_of
from tomori.servers.home import Feature, Trouble, first_few
from tomori.servers.snapshot import Snapshot


def refused_commands(snapshot: Snapshot) -> Iterator[Trouble]:
    if (registration := state_of(snapshot.server))["state"] == "failed":
        text = _("Discord refused this server’s commands. %(cause)s") % {"cause": registration["detail"]}
        yield Trouble(text, _("Custom commands"), reverse("custom_commands", args=[snapshot.server.pk]))


def commands(snapshot: Snapshot) -> Iterator[Feature]:
    names = sorted(
        f"/{each}" for each in snapshot.server.custom_commands.filter(enabled=True).values_list("name", flat=True)
    )
    detail = first_few(names)
    yield Feature(_("Custom commands"), bool(names), detail, reverse("custom_commands", args=[snapshot.server.pk]))


troubles = [refused_commands]
features = [commands]
