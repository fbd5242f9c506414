import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.fields import TextField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.value_fields import ListField
from graphs.language.catalogue import Boundaries, Trigger, card
from graphs.language.events import WEBHOOK_RECEIVED, Event
from graphs.language.samples import TEXT

MAX_KEYS = 25


def name_of_key(key: str) -> str:
    return re.sub(r"[^\w-]", "_", key.strip())


@card("webhook_received", label=_("Webhook received"), icon="📡", help=_("Another service posts JSON to its address."))
class WebhookReceived(Trigger):
    """Its event's text is its id, since each card has an address of its own."""

    event = WEBHOOK_RECEIVED
    has_channel = has_member = False
    example = {TEXT: ""}
    fixed = (TEXT,)
    keys = ListField(
        _("JSON fields"),
        TextField(_("Field"), max_length=40),
        most=MAX_KEYS,
        required=False,
        help=_("Each becomes a placeholder with its text: user.name becomes {user_name}."),
    )

    def own_names(self) -> list[str]:
        return [name_of_key(key) for key in self.keys or ()]

    def matches(self, event: Event) -> bool:
        return event.text == self.id

    def boundaries(self) -> Boundaries:
        return {TEXT: [self.id], **{name: [f"‹{name}›"] for name in self.own_names()}}

    def check(self, scope: Scope) -> Iterator[Problem]:
        yield from self.own_name_problems("keys")

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("A webhook is called")
