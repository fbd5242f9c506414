"""Warns where one graph gives a role that another takes away, since the result then depends on which ran last."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from graphs.document.graph import Card, Graph
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.document.server_fields import HANDS_OUT, RoleField
from graphs.language.catalogue import card_types, ids_on
from graphs.models import SavedGraph


class RoleUse(NamedTuple):
    role_id: int
    gives: bool


def role_uses(card: Card) -> list[RoleUse]:
    """The card need not be valid."""
    fields = ((field, role_id) for _name, field, role_id in ids_on(card) if isinstance(field, RoleField))
    uses = [RoleUse(role_id, field.use == "give") for field, role_id in fields if field.use in HANDS_OUT]
    if uses and card.fields.get(card_types()[card.type].takes_roles_if):
        uses += [each._replace(gives=False) for each in uses]
    return uses


def role_conflicts(graph: Graph, others: Mapping[SavedGraph, set[RoleUse]], scope: Scope) -> Iterator[Problem]:
    for card in graph.cards if any(others.values()) else ():
        told = set[int]()
        for role_id, gives in role_uses(card):
            opposed = [f"“{saved.title}”" for saved, uses in others.items() if RoleUse(role_id, not gives) in uses]
            if opposed and role_id not in told:
                told.add(role_id)
                message = (
                    _("This gives %(role)s, which %(graphs)s takes away. Whichever runs last decides.")
                    if gives
                    else _("This takes %(role)s away, which %(graphs)s gives. Whichever runs last decides.")
                )
                named = {"role": scope.snapshot.role_name(role_id), "graphs": ", ".join(opposed)}
                yield warning("role_conflict", message % named, card.id)
