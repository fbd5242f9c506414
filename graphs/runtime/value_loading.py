"""Reads the facts about stored values, and finds members by them."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from graphs.document.values import Mention, ValueType, as_number, from_json, type_of_item
from graphs.language import facts
from graphs.language.comparing import passes
from graphs.language.facts import Ranking, Search, Stored, Types
from graphs.models import StoredValue
from graphs.runtime.fact_loading import LiveFacts, loads
from graphs.runtime.stored_values import current, definitions_of, value_types_of
from tomori.discord import provisional_ids
from tomori.discord.models import OutboxItem
from tomori.servers.models import ServerMember

Found = list[tuple[int, float]]
LOOKUPS = {"=": "exact", "<": "lt", "<=": "lte", ">": "gt", ">=": "gte"}


@loads(facts.TYPES)
def types(read: LiveFacts, _about: None) -> Types:
    return read.configuration.get(value_types_of)


def _rows_of(read: LiveFacts, name: str) -> QuerySet[StoredValue]:
    definition = read.configuration.get(definitions_of).get(name)
    return StoredValue.objects.filter(definition=definition) if definition else StoredValue.objects.none()


def _stored(read: LiveFacts, name: str, account_id: int) -> Stored:
    row = _rows_of(read, name).filter(account_id=account_id).values_list("value", "expires_at").first()
    return Stored(_with_threads_ids(from_json(read(facts.TYPES)[name], row[0])), row[1]) if row else Stored()


def _with_threads_ids(value: Any) -> Any:
    """A thread that a run started was stored under its provisional id."""
    items = value if isinstance(value, tuple) else (value,)
    if not (items and type_of_item(items[0]) == ValueType.CHANNEL):
        return value
    known = provisional_ids.discord_ids([each.id for each in items])
    threads = tuple(Mention.of(ValueType.CHANNEL, known.get(each.id) or each.id) for each in items)
    return threads if isinstance(value, tuple) else threads[0]


@loads(facts.OWNED_VALUE)
def owned_value(read: LiveFacts, name_and_owner: tuple[str, int]) -> Stored:
    return _stored(read, *name_and_owner)


@loads(facts.MEMBER_VALUE)
def member_value(read: LiveFacts, name: str) -> Stored:
    return _stored(read, name, read.member.id)


@loads(facts.SERVER_VALUE)
def server_value(read: LiveFacts, name: str) -> Stored:
    return _stored(read, name, StoredValue.THE_SERVER)


def people_in(server_id: int) -> QuerySet[ServerMember]:
    return ServerMember.objects.filter(server=server_id, is_bot=False)


def is_in_the_server(server_id: int) -> Exists:
    """For rows with an `account_id`. Bots and those who have left are neither found nor ranked."""
    return Exists(people_in(server_id).filter(account_id=OuterRef("account_id")))


def _of_members(read: LiveFacts, name: str, now: Any) -> QuerySet[StoredValue]:
    return current(_rows_of(read, name), now).filter(is_in_the_server(read.server_id))


@loads(facts.MEMBER_COUNT)
def member_count(read: LiveFacts, _about: None) -> int:
    return people_in(read.server_id).count()


@loads(facts.MEMBERS_ABOVE)
def members_above(read: LiveFacts, ranking: Ranking) -> int:
    above = _of_members(read, ranking.name, ranking.now).filter(number__gt=ranking.number)
    return above.exclude(account_id__in=ranking.apart_from).count()


@loads(facts.TOP_BY_VALUE)
def top_by_value(read: LiveFacts, search: Search) -> Found:
    ranked = _of_members(read, search.about, search.now).filter(number__isnull=False).order_by("-number", "account_id")
    return [
        (account_id, number or 0) for account_id, number in ranked.values_list("account_id", "number")[: search.limit]
    ]


@loads(facts.MATCHING)
def matching(read: LiveFacts, search: Search) -> Found:
    """The index narrows a comparison of numbers, dates or durations. Any other test reads each member's value."""
    rows, value_type = _of_members(read, search.about, search.now), read(facts.TYPES).get(search.about)
    if value_type is None:
        return []
    if search.test in LOOKUPS and value_type in ("number", "date", "duration") and as_number(search.to) is not None:
        rows = rows.filter(**{f"number__{LOOKUPS[search.test]}": as_number(search.to)})
    values, zone = rows.order_by("account_id").values_list("account_id", "value").iterator(), read(facts.TIMEZONE)
    found = (each for each, value in values if passes(search.test, from_json(value_type, value), search.to, zone))
    return _first(found, search.limit)


@loads(facts.HOLDERS)
def holders(read: LiveFacts, search: Search) -> Found:
    """With those who are about to get the role, and without those who are about to lose it."""
    role_id, people = search.about, people_in(read.server_id)
    grants = OutboxItem.objects.filter(server=read.server_id, settled_at=None, kind=OutboxItem.Kind.ADD_ROLE)
    getting = [
        each or 0
        for each, payload in grants.values_list("account_id", "payload")
        if payload.get("role") == str(role_id)
    ]
    likely = people.filter(role_ids__icontains=str(role_id)) | people.filter(account_id__in=getting[: search.limit])
    ids = likely.order_by("account_id").values_list("account_id", flat=True)[: 2 * search.limit] if role_id else []
    now = facts.Facts(read, search.now)
    return _first((each for each in ids if now.about(each).has_role(role_id)), search.limit)


def _first(account_ids: Iterable[int], limit: int) -> Found:
    return [(account_id, 1) for account_id in islice(account_ids, limit)]
