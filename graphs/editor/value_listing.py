"""A server's stored values as its admins see them: which there are, who uses them, and what each member holds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from graphs.document.graph import Json
from graphs.document.scope import Scope
from graphs.document.values import Mention, ValueType
from graphs.editor.links import editor_url
from graphs.editor.value_inputs import as_input, stored_input
from graphs.editor.value_owners import MESSAGE, SERVER, Holder, held_by, holders, owner_of, with_discords_message_ids
from graphs.engine import runner
from graphs.engine.inference import types_in_scope
from graphs.language.facts import Facts
from graphs.language.showing import as_text
from graphs.models import SavedGraph, StoredValue, ValueDefinition
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.stored_values import current, stored_names_in, value_types_of
from graphs.runtime.value_loading import is_in_the_server
from tomori.core.text import shorten
from tomori.servers.configuration import configuration_of
from tomori.servers.members import find_members
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of

ENTRIES_A_PAGE = 25
MAX_SHOWN = 200


def definition_in(server: Server, value_id: int) -> ValueDefinition:
    return get_object_or_404(server.value_definitions, pk=value_id)


def scope_for_values(server: Server) -> Scope:
    return Scope(snapshot_of(server), "reward")


def graph_link(saved: SavedGraph) -> Json:
    return {"name": saved.title, "url": editor_url(saved)}


def graphs_by_value(server: Server) -> dict[str, list[SavedGraph]]:
    """By a value's name, the graphs whose live version sets or reads it."""
    found: dict[str, list[SavedGraph]] = {}
    scope = replace(scope_for_values(server), value_types=value_types_of(server))
    for saved in SavedGraph.objects.filter(server=server).select_related("command").order_by("name"):
        graph = live_graph(saved)
        for name in stored_names_in(graph, types_in_scope(runner.compiled(graph).cards.values(), scope)):
            found.setdefault(name, []).append(saved)
    return found


def describe_values(server: Server, definitions: QuerySet[ValueDefinition]) -> list[Json]:
    entries, users = Entries.of(server), graphs_by_value(server)
    rows = current(StoredValue.objects.filter(definition__in=definitions), entries.now)
    counts = dict(rows.values_list("definition").annotate(count=Count("pk")))
    own = {row.definition_id: row for row in rows.filter(account_id=StoredValue.THE_SERVER)}
    return [
        {
            "id": each.pk,
            "name": each.name,
            "owner": owner_of(each),
            "type": each.type,
            "type_label": each.value_type.label,
            "input": stored_input(each.value_type, each.name).describe(),
            "used_by": [graph_link(saved) for saved in users.get(each.name, ())],
            "count": counts.get(each.pk, 0),
            "entry": entries.describe(each, StoredValue.THE_SERVER, own.get(each.pk))
            if owner_of(each) == SERVER
            else None,
        }
        for each in definitions.order_by("name")
    ]


@dataclass(frozen=True)
class Entries:
    """An entry is what one member, message or speaker, or the server, holds under one name."""

    server: Server
    scope: Scope
    facts: Facts
    now: datetime

    @classmethod
    def of(cls, server: Server) -> "Entries":
        now = timezone.now()
        return cls(server, scope_for_values(server), Facts(LiveFacts(configuration_of(server.pk)), now), now)

    def one(self, definition: ValueDefinition, account_id: int) -> Json:
        row = current(definition.stored.all(), self.now).filter(account_id=account_id).first()
        return self._described(definition, [(account_id, row)])[0]

    def page(self, definition: ValueDefinition, *, page: int, q: str) -> Json:
        """Highest first. A search also finds members who hold nothing, so that they can be given a value."""
        rows = current(definition.stored.all(), self.now).order_by("-number", "account_id")
        members = find_members(self.server, q)
        if q:
            rows = rows.filter(held_by(definition, self.server, q))
        start = (page - 1) * ENTRIES_A_PAGE
        found: list[tuple[int, StoredValue | None]] = [
            (row.account_id, row) for row in rows[start : start + ENTRIES_A_PAGE + 1]
        ]
        if q and owner_of(definition) not in (SERVER, MESSAGE) and len(found) <= ENTRIES_A_PAGE:
            without = members.exclude(account_id__in=rows.values("account_id")).order_by("name", "account_id")
            skipped = max(0, start - rows.count())
            ids = without.values_list("account_id", flat=True)[skipped : skipped + ENTRIES_A_PAGE + 1 - len(found)]
            found += [(account_id, None) for account_id in ids]
        return {"entries": self._described(definition, found[:ENTRIES_A_PAGE]), "has_more": len(found) > ENTRIES_A_PAGE}

    def describe(self, definition: ValueDefinition, account_id: int, row: StoredValue | None) -> Json:
        if row:
            row.definition = definition
        value = with_discords_message_ids(row.loaded) if row else None
        items: tuple[Any, ...] = value if isinstance(value, tuple) else (value,)
        named = [each.id for each in items if isinstance(each, Mention) and each.type == ValueType.MEMBER]
        return {
            "id": account_id,
            "name": "",
            "link": "",
            "rank": None,
            "value": as_input(value, self.scope, timespec="seconds"),
            "shown": shorten(as_text(value, self.facts), MAX_SHOWN),
            "member_names": {str(each): name for each, name in self._names(named).items()} if named else {},
            "expires_at": row.expires_at if row else None,
        }

    def _described(self, definition: ValueDefinition, found: list[tuple[int, StoredValue | None]]) -> list[Json]:
        names = holders(definition, self.server, [account_id for account_id, _row in found])
        numbers = {row.number for _id, row in found if row and row.number is not None}
        ranks = self._ranks(definition, numbers) if definition.is_of_members else {}
        return [
            self.describe(definition, account_id, row)
            | {
                **names.get(account_id, Holder())._asdict(),
                "rank": ranks.get(row.number) if row and account_id in names else None,
            }
            for account_id, row in found
        ]

    def _names(self, account_ids: Iterable[int]) -> dict[int, str]:
        return dict(self.server.members.filter(account_id__in=list(account_ids)).values_list("account_id", "name"))

    def _ranks(self, definition: ValueDefinition, numbers: set[float]) -> dict[float | None, int]:
        """As {member.points.rank} counts. Each count starts where the last ended, so a page reads a row only once."""
        left = current(definition.stored.all(), self.now).filter(is_in_the_server(self.server.pk))
        uncounted, above = left, 0
        ranks: dict[float | None, int] = {}
        for number in sorted(numbers, reverse=True):
            above += uncounted.filter(number__gt=number).count()
            ranks[number], uncounted = above + 1, left.filter(number__lte=number)
        return ranks
