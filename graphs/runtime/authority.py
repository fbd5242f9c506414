"""A graph may hand out only roles that the person who set that up could give in Discord."""

import re

from django.utils.translation import gettext as _

from graphs.cards.values import ValueCard
from graphs.document.graph import Card, Graph
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import RoleField
from graphs.engine.diff import compare
from graphs.language.catalogue import card_types, ids_on
from tomori.accounts.linking import linked_account_id
from tomori.servers.snapshot import Snapshot
from tomori.teams.models import Membership, User


def authority_problems(saved: Graph, graph: Graph, scope: Scope, user: User) -> list[Problem]:
    """Lowering the level above a role hands it out as surely as adding it, so every card after an edit counts."""
    diff = compare(saved, graph)
    edited = [
        *(card.id for card in diff.added),
        *(new.id for _old, new in diff.changed),
        *(link.to for link in diff.added_links),
    ]
    affected = graph.reached_from(card_id for card_id in edited if card_id in graph.by_id)
    affected |= graph.reached_from(
        _readers_of_changed_values(saved, graph, affected | {card.id for card in diff.removed})
    )
    places = [
        (card.id, name, role_id)
        for card in graph.cards
        if card.id in affected
        for name, field, role_id in ids_on(card)
        if isinstance(field, RoleField) and field.use != "read"
    ]
    refusals = roles_out_of_reach({role_id for _card, _name, role_id in places}, scope.snapshot, user)
    return [
        Problem("role_not_yours", refusals[role_id], card, name)
        for card, name, role_id in places
        if role_id in refusals
    ]


def _readers_of_changed_values(saved: Graph, graph: Graph, affected: set[str]) -> list[str]:
    """A card on one path can set the value by which another path gives a role."""
    setters = (card for each in (saved, graph) for card in each.cards if card.id in affected)
    words = {str(card.fields["value"]).rpartition(".")[2] for card in setters if _sets_a_value(card)}
    read = {card.id: set(re.findall(r"\w+", str(list(card.fields.values())))) for card in graph.cards} if words else {}
    return [card_id for card_id, its_words in read.items() if words & its_words]


def _sets_a_value(card: Card) -> bool:
    return card.type in card_types() and issubclass(card_types()[card.type], ValueCard) and "value" in card.fields


def roles_out_of_reach(role_ids: set[int], snapshot: Snapshot, user: User) -> dict[int, str]:
    """Those of these roles that this person may not hand out, each with the reason."""
    server = snapshot.server
    if not role_ids or user.is_superuser or server.is_sandbox:
        return {}
    if Membership.objects.filter(team=server.team, user=user, grants_any_role=True).exists():
        return {}
    account_id = linked_account_id(user)
    if account_id is None:
        return dict.fromkeys(
            role_ids,
            _(
                "Link your Discord account first, with /dashboard in Discord. You can only hand out roles that you "
                "could give there."
            ),
        )
    member = server.members.filter(account_id=account_id).first()
    message = _("You could not give %(role)s in Discord, so you cannot hand it out here. Ask someone who can.")
    return {
        role_id: message % {"role": snapshot.role_name(role_id)}
        for role_id in role_ids
        if not (member and role_id in snapshot.roles and snapshot.may_give(member, snapshot.roles[role_id]))
    }
