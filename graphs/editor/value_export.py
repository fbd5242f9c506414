"""Stored values as files. They are written row by row, since a server can hold millions."""

import csv
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from graphs.document.graph import Json
from graphs.document.values import ValueType, from_json, to_json
from graphs.editor.value_owners import MESSAGE, SPEAKER, owner_of, with_discords_message_ids
from graphs.models import ValueDefinition
from graphs.runtime.stored_values import current
from tomori.discord.models import ProvisionalId
from tomori.servers.models import ServerMember

COLUMNS = ["name", "type", "member", "member_name", "value", "expires_at"]


def _rows(definitions: QuerySet[ValueDefinition]) -> Iterator[Json]:
    now = timezone.now()
    for each in definitions.order_by("name"):
        member = ServerMember.objects.filter(server=each.server_id, account_id=OuterRef("account_id"))
        sent = ProvisionalId.objects.filter(pk=OuterRef("account_id")).values("discord_id")
        member_name = Subquery(member.values("name"))
        rows = current(each.stored.all(), now).annotate(
            member_name=Coalesce(member_name, "speaker__name") if owner_of(each) == SPEAKER else member_name,
            holder=Coalesce(Subquery(sent), "account_id") if owner_of(each) == MESSAGE else F("account_id"),
        )
        ranked = rows.order_by("-number", "account_id").values_list("holder", "member_name", "value", "expires_at")
        for account_id, name, stored, expires_at in ranked.iterator():
            is_message = each.value_type.item == ValueType.MESSAGE
            value = to_json(with_discords_message_ids(from_json(each.value_type, stored))) if is_message else stored
            cells = [each.name, each.type, str(account_id) if account_id else None, name, value]
            yield dict(zip(COLUMNS, [*cells, expires_at and expires_at.isoformat()], strict=True))


def write_json(definitions: QuerySet[ValueDefinition], file: IO[str]) -> None:
    file.write("[")
    for place, row in enumerate(_rows(definitions)):
        file.write(("," if place else "") + "\n" + json.dumps(row, ensure_ascii=False))
    file.write("\n]\n")


def write_csv(definitions: QuerySet[ValueDefinition], file: IO[str]) -> None:
    writer = csv.DictWriter(file, COLUMNS)
    writer.writeheader()
    for row in _rows(definitions):
        guarded = ["member", "member_name", *([] if row["type"] == ValueType.DATE else ["value"])]
        writer.writerow(row | {column: _as_cell(row[column]) for column in guarded})


def _as_cell(value: Any) -> Any:
    """A spreadsheet would run "=1+1", round an id and read "3/4" as a date. After an apostrophe, they stay text."""
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
    if not isinstance(text, str) or not text:
        return text
    # Where the list separator is a semicolon, a spreadsheet starts a new cell or row inside the text.
    text = re.sub(r"(?<=[;\t\r\n])(?=[ \"]*[=+@-])", "'", text)
    return text if text[0].isalpha() or isinstance(value, list) else f"'{text}"
