"""Whose a stored value is: a member's, the server's, a message's or a PluralKit speaker's."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import Q

from graphs.document.values import MessageRef
from graphs.models import ValueDefinition
from tomori.discord import provisional_ids
from tomori.discord.models import ProvisionalId
from tomori.servers.members import find_members
from tomori.servers.models import Server
from tomori.web.api import MAX_ID

MEMBER, SERVER, MESSAGE, SPEAKER = OWNERS = ["member", "server", "message", "speaker"]


class Holder(NamedTuple):
    name: str = ""
    link: str = ""


def owner_of(definition: ValueDefinition) -> str:
    return definition.name.partition(".")[0]


def can_hold(definition: ValueDefinition, holder_id: int) -> bool:
    """The server's id is 0, and that of a PluralKit member is below zero."""
    owner = owner_of(definition)
    if owner == SERVER:
        return holder_id == 0
    return 0 < (abs(holder_id) if owner == SPEAKER else holder_id) <= MAX_ID


def holders(definition: ValueDefinition, server: Server, ids: Collection[int]) -> dict[int, Holder]:
    """A message is called by Discord's id, and has a link if the bot sent it. Whoever has left is missing."""
    if owner_of(definition) == MESSAGE:
        found = {each: Holder(str(each)) for each in ids}
        for sent in ProvisionalId.objects.filter(server=server, pk__in=ids):
            if sent.discord_id:
                link = MessageRef(sent.discord_id, sent.channel_id).link(server.pk) if sent.channel_id else ""
                found[sent.pk] = Holder(str(sent.discord_id), link)
        return found
    members = server.members.filter(account_id__in=ids).values_list("account_id", "name")
    found = {account_id: Holder(name) for account_id, name in members}
    if below_zero := [each for each in ids if each < 0]:
        rows = definition.stored.filter(account_id__in=below_zero).select_related("speaker")
        found |= {row.account_id: Holder(row.speaker.shown_name) for row in rows if row.speaker}
    return found


def held_by(definition: ValueDefinition, server: Server, search: str) -> Q:
    """By a name or an id, or by a message's link."""
    digits = re.fullmatch(r"(?:https://\S+/)?([0-9]{1,19})", search)
    ids = [int(digits[1])] if digits and int(digits[1]) <= MAX_ID else []
    if owner_of(definition) == MESSAGE:
        return Q(account_id__in=[*ids, *provisional_ids.own_message_ids(ids).values()])
    found = Q(account_id__in=find_members(server, search).values("account_id")) | Q(account_id__in=ids)
    if owner_of(definition) == SPEAKER:
        return found | Q(speaker__name__icontains=search) | Q(speaker__display_name__icontains=search)
    return found


def with_discords_message_ids(value: Any) -> Any:
    """Graphs know a message that they sent by an id of their own, which would make a dead link."""
    return _with_message_ids(value, provisional_ids.discord_ids)


def with_own_message_ids(value: Any) -> Any:
    return _with_message_ids(value, provisional_ids.own_message_ids)


def _with_message_ids(value: Any, look_up: Callable[[list[int]], Mapping[int, int | None]]) -> Any:
    items = value if isinstance(value, tuple) else (value,)
    if not (items and isinstance(items[0], MessageRef)):
        return value
    ids = look_up([each.id for each in items])
    changed = tuple(replace(each, id=ids.get(each.id) or each.id) for each in items)
    return changed if isinstance(value, tuple) else changed[0]
