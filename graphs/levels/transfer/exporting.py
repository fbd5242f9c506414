"""XP out, highest first, in forms that Tomori and other bots read back."""

import csv
from typing import TextIO

from django.db.models import OuterRef, Subquery

from graphs.levels.xp import settings_of
from tomori.core.spreadsheets import inert
from tomori.servers.models import Server

ROWS_AT_ONCE = 10_000


def write_json(server: Server, out: TextIO) -> None:
    rows = server.xp.order_by("-xp", "account_id").values_list("account_id", "xp")
    out.write("[")
    for index, (account_id, xp) in enumerate(rows.iterator(ROWS_AT_ONCE)):
        out.write(f'{"," if index else ""}\n{{"id": "{account_id}", "xp": {xp}}}')
    out.write("\n]\n")


def write_csv(server: Server, out: TextIO) -> None:
    name = Subquery(server.members.filter(account_id=OuterRef("account_id")).values("name"))
    rows = server.xp.annotate(name=name).order_by("-xp", "account_id").values_list("account_id", "xp", "name")
    level_at, writer = settings_of(server).curve.level_at, csv.writer(out)
    writer.writerow(["ID", "Total XP", "Level", "Name"])
    for account_id, xp, member_name in rows.iterator(ROWS_AT_ONCE):
        writer.writerow([account_id, xp, level_at(xp), inert(member_name or "")])


WRITERS = {"json": write_json, "csv": write_csv}
