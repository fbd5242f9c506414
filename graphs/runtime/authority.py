"""Nobody can build what they could not do in Discord: give a role, ping one, moderate, or read a channel."""

import re

from django.utils.translation import gettext as _

from graphs.cards.message_triggers import AboutAMessage
from graphs.cards.moderation import Moderation
from graphs.cards.values import ValueCard
from graphs.document.graph import Card, Graph
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import HANDS_OUT, RoleField
from graphs.engine.diff import compare
from graphs.language.catalogue import card_types, ids_on
from graphs.runtime.value_roles import roles_depending_on, with_handlers
from tomori.accounts.linking import linked_account_id
from tomori.servers.permissions import DANGEROUS_PERMISSIONS, Permission, permission_name
from tomori.servers.snapshot import Snapshot, rank
from tomori.teams.models import Membership, User

MODERATORS_PERMISSIONS = (
    DANGEROUS_PERMISSIONS | Permission.MANAGE_NICKNAMES | Permission.MANAGE_THREADS | Permission.PIN_MESSAGES
)


def authority_problems(saved: Graph, graph: Graph, scope: Scope, user: User) -> list[Problem]:
    affected = _affected(saved, graph)
    cards = [card for card in graph.cards if card.id in affected]
    places = [
        (card.id, name, field.use, role)
        for card in cards
        for name, field, role in ids_on(card)
        if isinstance(field, RoleField)
    ]
    refusals = roles_out_of_reach(
        {role for _card, _name, use, role in places if use in HANDS_OUT}, scope.snapshot, user
    )
    problems = [
        Problem("role_not_yours", refusals[role], card, name)
        for card, name, use, role in places
        if use in HANDS_OUT and role in refusals
    ]
    # A role that is refused in this graph already needs no second mention.
    problems += [] if problems else _value_problems(cards, scope.snapshot, user)
    needed = {card.id: _moderates_with(card) for card in cards}
    for card_id, _name, use, role_id in places:
        if use == "ping" and not ((role := scope.snapshot.roles.get(role_id)) and role.mentionable):
            needed[card_id] |= Permission.MENTION_EVERYONE
    return problems + _permission_problems({card: each for card, each in needed.items() if each}, scope.snapshot, user)


def _value_problems(cards: list[Card], snapshot: Snapshot, user: User) -> list[Problem]:
    names = {card.id: str(card.fields["value"]) for card in cards if _sets_a_value(card)}
    refusals = {name: why_value_is_not_theirs(name, snapshot, user) for name in set(names.values()) if "." in name}
    return [
        Problem("role_not_yours", refusals[name], card, "value") for card, name in names.items() if refusals.get(name)
    ]


def why_value_is_not_theirs(name: str, snapshot: Snapshot, user: User) -> str:
    """Empty if they may hand out every role that depends on this stored value."""
    if _is_exempt(snapshot, user):
        return ""
    if not (refusals := roles_out_of_reach(roles_depending_on(name, snapshot.server), snapshot, user)):
        return ""
    role_id, reason = min(refusals.items())
    named = {"name": name, "role": snapshot.role_name(role_id), "reason": reason}
    return _("{%(name)s} decides who has %(role)s. %(reason)s") % named


def _moderates_with(card: Card) -> Permission:
    needs = getattr(card_types().get(card.type), "needs", None)
    return needs & MODERATORS_PERMISSIONS if isinstance(needs, Permission) else Permission(0)


def _permission_problems(needed: dict[str, Permission], snapshot: Snapshot, user: User) -> list[Problem]:
    if not needed or _is_exempt(snapshot, user):
        return []
    account_id = linked_account_id(user)
    member = snapshot.server.members.filter(account_id=account_id or 0).first()
    message = (
        _("You lack %(permission)s in Discord, so you cannot set this up. Ask someone who has it.")
        if account_id
        else _("Link your Discord account first, with /dashboard in Discord. This card takes %(permission)s there.")
    )
    return [
        Problem("not_yours", message % {"permission": permission_name(permission)}, card_id)
        for card_id, permission in needed.items()
        if not (member and snapshot.may(member, permission))
    ]


def rank_limits(saved: Graph, graph: Graph, before: dict[str, int], snapshot: Snapshot, user: User) -> dict[str, int]:
    """By card that moderates, the highest role of whoever last changed it or the way to it."""
    moderating = {card.id for card in graph.cards if issubclass(card_types()[card.type], Moderation)}
    changed = moderating & _affected(saved, graph) if moderating else set()
    limits = {card_id: role for card_id, role in before.items() if card_id in moderating - changed}
    if not changed or _is_exempt(snapshot, user) or (account_id := linked_account_id(user)) == snapshot.server.owner_id:
        return limits
    roles = snapshot.roles_of(snapshot.server.members.get(account_id=account_id or 0).role_ids)
    return limits | dict.fromkeys(changed, max(roles, key=rank).pk)


def readers(saved: Graph, graph: Graph, before: dict[str, int], snapshot: Snapshot, user: User) -> dict[str, int]:
    """By message trigger, whoever last changed it or a card after it. It gives the text only of what they can read."""
    triggers = {card.id for card in graph.cards if issubclass(card_types()[card.type], AboutAMessage)}
    changed = triggers & graph.leading_to(_affected(saved, graph)) if triggers else set()
    kept = {card_id: account_id for card_id, account_id in before.items() if card_id in triggers - changed}
    return (
        kept
        if not changed or _is_exempt(snapshot, user)
        else kept | dict.fromkeys(changed, linked_account_id(user) or 0)
    )


def _affected(saved: Graph, graph: Graph) -> set[str]:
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
    return with_handlers(graph, affected)


def _readers_of_changed_values(saved: Graph, graph: Graph, affected: set[str]) -> list[str]:
    """A card on one path can set the value by which another path gives a role."""
    setters = (card for each in (saved, graph) for card in each.cards if card.id in affected)
    words = {str(card.fields["value"]).rpartition(".")[2] for card in setters if _sets_a_value(card)}
    read = {card.id: set(re.findall(r"\w+", str(list(card.fields.values())))) for card in graph.cards} if words else {}
    return [card_id for card_id, its_words in read.items() if words & its_words]


def _sets_a_value(card: Card) -> bool:
    return card.type in card_types() and issubclass(card_types()[card.type], ValueCard) and "value" in card.fields


def _is_exempt(snapshot: Snapshot, user: User) -> bool:
    trusted = Membership.objects.filter(team=snapshot.server.team, user=user, grants_any_role=True)
    return user.is_superuser or snapshot.server.is_sandbox or trusted.exists()


def roles_out_of_reach(role_ids: set[int], snapshot: Snapshot, user: User) -> dict[int, str]:
    """Those of these roles that this person may not hand out, each with the reason."""
    server = snapshot.server
    if not role_ids or _is_exempt(snapshot, user):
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
