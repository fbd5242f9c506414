"""Where a memory or a note may be used. What was said in front of some people is not repeated in front of others."""

from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from proxy.audience import is_public
from tomori.servers.models import Channel, Server


class Extent(models.TextChoices):
    """A memory is always used in its owner's DMs too."""

    DMS = "dms", _("Only in your DMs")
    CHANNEL = "channel", _("In this channel")
    SERVER = "server", _("In this server")
    ANYWHERE = "anywhere", _("Anywhere")


@dataclass(frozen=True)
class Reach:
    extent: str
    server_id: int | None = None
    channel_id: int | None = None

    @classmethod
    def around(cls, extent: str, server_id: int | None, channel_id: int | None) -> "Reach":
        """The reach that this extent has for something said in this channel."""
        if extent == Extent.CHANNEL:
            return cls(extent, server_id, channel_id)
        return cls(extent, server_id if extent == Extent.SERVER else None)

    def covers(self, other: "Reach") -> bool:
        if self == other or self.extent == Extent.ANYWHERE or other.extent == Extent.DMS:
            return True
        return self.extent == Extent.SERVER and self.server_id == other.server_id

    def includes(self, server_id: int | None, channel_id: int) -> bool:
        """`server_id` is `None` for the owner's DMs."""
        return server_id is None or self.covers(Reach(Extent.CHANNEL, server_id, channel_id))

    def within(self, other: "Reach") -> "Reach":
        """The places that both reach."""
        return other if self.covers(other) else self if other.covers(self) else DMS_ONLY


DMS_ONLY, ANYWHERE = Reach(Extent.DMS), Reach(Extent.ANYWHERE)


def reach_of_words_in(server: Server | None, channel_id: int | None) -> Reach:
    """The reach of what is said in a channel, or in a DM."""
    if server is None or channel_id is None:
        return DMS_ONLY
    return Reach.around(Extent.SERVER if is_public(server, channel_id) else Extent.CHANNEL, server.pk, channel_id)


def reach_in_words(reach: Reach) -> str:
    if reach.server_id is None:
        return gettext("anywhere") if reach == ANYWHERE else gettext("only in your DMs")
    names = {
        "server": Server.objects.filter(pk=reach.server_id).first() or reach.server_id,
        "channel": Channel.objects.filter(pk=reach.channel_id or 0).first() or f"#{reach.channel_id}",
    }
    return (gettext("in %(channel)s of %(server)s") if reach.channel_id else gettext("in %(server)s")) % names
