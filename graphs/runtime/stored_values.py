"""The values that a server's graphs share. Whoever writes one holds the server's lock."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet, Value

from graphs.document.graph import Graph
from graphs.document.scope import Scope
from graphs.document.values import Typed, ValueType, as_number, to_json
from graphs.engine import runner
from graphs.engine.inference import types_in_scope
from graphs.language.facts import Types
from graphs.language.names import stored_name
from graphs.models import SavedGraph, StoredValue, ValueDefinition
from tomori.servers.configuration import Configuration, lock_server
from tomori.servers.models import Server


def definitions_of(server: Server) -> dict[str, ValueDefinition]:
    """For `Configuration.get`."""
    return {each.name: each for each in ValueDefinition.objects.filter(server=server)}


def value_types_of(server: Server) -> Types:
    """For `Configuration.get`."""
    return {name: ValueType(each) for name, each in server.value_definitions.values_list("name", "type")}


def current(rows: QuerySet[StoredValue], now: datetime) -> QuerySet[StoredValue]:
    return rows.filter(Q(expires_at=None) | Q(expires_at__gt=now))


def write_value(
    definition: ValueDefinition, account_id: int, value: Any, expires_at: datetime | None, speaker: str | None = None
) -> None:
    """An empty value is not stored. `speaker` is the PluralKit member whose it is, with whom it is erased."""
    row = StoredValue.objects.filter(definition=definition, account_id=account_id)
    columns = {"value": to_json(value), "number": as_number(value), "expires_at": expires_at}
    if Typed(definition.value_type, value).is_empty:
        row.delete()
    elif not row.update(**columns):
        StoredValue.objects.create(definition=definition, account_id=account_id, speaker_id=speaker, **columns)


def _still_free(saved: SavedGraph) -> QuerySet[ValueDefinition]:
    """Nothing is stored in these, and no other graph has used them."""
    return ValueDefinition.objects.filter(
        ~Exists(StoredValue.objects.filter(definition=OuterRef("pk"))), only_graph=saved
    )


def fixed_types(configuration: Configuration, saved: SavedGraph) -> Types:
    """Those that this graph cannot change."""
    definitions = configuration.get(definitions_of)
    has_own = any(each.only_graph_id == saved.pk for each in definitions.values())
    free = set(_still_free(saved).values_list("name", flat=True)) if has_own else ()
    return {name: each.value_type for name, each in definitions.items() if name not in free}


def stored_names_in(graph: Graph, types: Types) -> set[str]:
    """Every stored value that the graph may set or read, and a few names that only look like one."""
    cards = runner.compiled(graph).cards.values()
    names = [name for card in cards for used in card.names_read.values() for name in used]
    names += [card.values["value"] for card in cards if card.is_all_or_nothing and "value" in card.filled]
    starts = (name.split(".")[:end] for name in names for end in range(2, name.count(".") + 2))
    return {stored_name(".".join(words), types) for words in starts}


def define_values(saved: SavedGraph, graph: Graph, scope: Scope) -> None:
    """After a save. A name that was tried out and dropped again leaves nothing behind."""
    types = types_in_scope(runner.compiled(graph).cards.values(), scope)
    new = {name: value_type for name, value_type in types.items() if "." in name and name not in scope.value_types}
    _still_free(saved).delete()
    ValueDefinition.objects.bulk_create(
        ValueDefinition(server_id=saved.server_id, name=name, type=value_type, only_graph=saved)
        for name, value_type in new.items()
    )
    used = ValueDefinition.objects.filter(server=saved.server_id, name__in=stored_names_in(graph, types) & types.keys())
    used.exclude(only_graph=saved).exclude(only_graph=None).update(only_graph=None)


def values_naming(account_id: int) -> QuerySet[Any]:
    """Those of the server or of other members that are this member, or a list with them in it."""
    of_members = StoredValue.objects.filter(definition__type__in=[ValueType.MEMBER, ValueType.MEMBER_LIST])
    return of_members.filter(value__icontains=f'"{account_id}"').annotate(named=Value(account_id, BigIntegerField()))


@transaction.atomic
def remove_from_values(rows: QuerySet[Any]) -> None:
    """For the rows of `values_naming`."""
    for server_id in sorted(set(rows.values_list("definition__server", flat=True))):
        lock_server(server_id)
    for row in rows.select_related("definition"):
        others = tuple(each for each in row.loaded if each.id != row.named) if isinstance(row.loaded, tuple) else None
        write_value(row.definition, row.account_id, others, row.expires_at)
