"""A role or channel that comes from an option or a value must be among those that the admin listed on the card."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.problems import Problem
from graphs.document.server_fields import ChannelField, ServerField
from graphs.document.value_fields import ListField
from graphs.language.catalogue import CardType
from graphs.language.events import Situation
from graphs.language.facts import NEW_THREADS_CHANNEL, SNAPSHOT
from tomori.servers.snapshot import FIRST_PROVISIONAL_ID, parents_among

MAX_ALLOWED = 100


def allowed_channels() -> ListField:
    channel = ChannelField(gettext_lazy("Channel"), writes=True, no_formula=True)
    about = gettext_lazy("For a channel that comes from an option or a value.")
    return ListField(gettext_lazy("Allowed channels"), channel, most=MAX_ALLOWED, required=False, help=about)


def allowed_problems(card: CardType, field: ServerField) -> Iterator[Problem]:
    if field.name in card.formulas and field.allowed_in not in card.filled:
        message = _("“%(field)s” comes from an option or a value, so list what it may be.") % {"field": field.label}
        yield Problem("required", message, field=field.allowed_in)


def possible_ids(card: CardType, field: ServerField) -> Sequence[int]:
    """All that the field can hold in any run."""
    if field.name in card.formulas:
        return getattr(card, field.allowed_in) or []
    return [getattr(card, field.name)]


def require_allowed(card: CardType, field: ServerField, *covered_by: int) -> None:
    """`covered_by` are ids that allow it too, as a channel allows its threads."""
    if {getattr(card, field.name), *covered_by}.isdisjoint(possible_ids(card, field)):
        raise RunFailed(failures.NOT_ALLOWED, field=str(field.label))


def require_allowed_channel(card: CardType, field: ChannelField, situation: Situation) -> None:
    if field.name in card.formulas:
        channel_id, facts = getattr(card, field.name), situation.facts
        started_in = facts[NEW_THREADS_CHANNEL.of(channel_id)] if channel_id >= FIRST_PROVISIONAL_ID else None
        require_allowed(
            card, field, started_in or channel_id, *parents_among(started_in or channel_id, facts[SNAPSHOT].channels)
        )
