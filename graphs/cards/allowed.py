"""A role or channel that comes from an option or a value must be among those that the admin listed on the card."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.problems import Problem
from graphs.document.server_fields import ServerField
from graphs.language.catalogue import CardType

MAX_ALLOWED = 100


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
