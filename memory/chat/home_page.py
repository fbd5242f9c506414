from collections.abc import Iterator
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from memory.chat.models import Turn
from memory.chat.paying import why_chat_has_no_model
from memory.chat.places import place_of
from tomori.core.text import grouped
from tomori.servers.home import Feature, Trouble
from tomori.servers.snapshot import Snapshot


def failed_answers(snapshot: Snapshot) -> Iterator[Trouble]:
    lately = snapshot.server.chat_turns.filter(created_at__gte=timezone.now() - timedelta(days=1))
    if count := lately.filter(state=Turn.State.FAILED).count():
        text = _("Chat answers that failed in the last 24 hours: %(count)s.") % {"count": grouped(count)}
        yield Trouble(text, _("Chat"), reverse("chat_settings", args=[snapshot.server.pk]), "warning")


def chat(snapshot: Snapshot) -> Iterator[Feature]:
    place = place_of(snapshot.server.pk)
    enabled = bool(place and place.chat.enabled)
    cause = why_chat_has_no_model(snapshot.server) if enabled else ""
    yield Feature(_("Chat"), enabled and not cause, cause, reverse("chat_settings", args=[snapshot.server.pk]))


troubles = [failed_answers]
features = [chat]
