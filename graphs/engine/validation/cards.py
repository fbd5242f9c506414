"""Each card by itself."""

import difflib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from graphs.document.fields import BadValue, Field, is_blank
from graphs.document.graph import Card
from graphs.document.problems import Problem, blocking
from graphs.document.scope import Scope
from graphs.document.server_fields import ServerField
from graphs.language.catalogue import card_types, card_types_for
from tomori.core.text import shorten


def card_problems(card: Card, scope: Scope) -> list[Problem]:
    card_type = card_types().get(card.type)
    if card_type is None:
        return [_unknown_card(card, scope)]
    if scope.kind not in card_type.kinds:
        return [
            Problem(
                "wrong_kind", _("“%(card)s” cannot be used in this kind of graph.") % {"card": card_type.label}, card.id
            )
        ]
    unknown = _("“%(card)s” has no such field. Its fields are: %(fields)s.")
    unknown %= {"card": card_type.label, "fields": ", ".join(card_type.fields) or "—"}
    found = [
        Problem("unknown_field", unknown, card.id, shorten(name, 64))
        for name in card.fields
        if name not in card_type.fields
    ]
    for name, field in card_type.fields.items():
        found += [
            replace(each, card=card.id, field=name) for each in _field_problems(field, card.fields.get(name), scope)
        ]
    return found if blocking(found) else found + [replace(each, card=card.id) for each in card_type(card).check(scope)]


def _unknown_card(card: Card, scope: Scope) -> Problem:
    message = _("There is no card of type “%(type)s”.") % {"type": card.type}
    if nearest := difflib.get_close_matches(card.type, [each.type for each in card_types_for(scope.kind)]):
        message += " " + _("Did you mean %(names)s?") % {"names": ", ".join(nearest)}
    return Problem("unknown_card", message, card.id, "type")


def _field_problems(field: Field[Any], value: Any, scope: Scope) -> Iterator[Problem]:
    if is_blank(value):
        if field.required:
            yield Problem("required", _("“%(field)s” is required.") % {"field": field.label})
        return
    try:
        cleaned = field.clean(value, scope)
        # What a formula gives is known only in a run.
        if not (isinstance(field, ServerField) and field.is_formula(cleaned)):
            yield from field.check(field.load(cleaned), scope)
    except BadValue as error:
        yield Problem(error.code, str(error))
