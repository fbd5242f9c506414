"""A team's usage in one calendar month, summed for the dashboard or listed for a spreadsheet."""

import calendar
import csv
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, Sum, TextField, Value, When
from django.db.models.functions import Cast, Coalesce, NullIf, TruncDate
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tomori.core.spreadsheets import inert
from tomori.llm.calls import Json
from tomori.llm.models import CreditCap, Usage
from tomori.servers.models import ServerMember
from tomori.teams.models import Team

MAX_SLICES = 12
FEATURES = {"assistant": gettext_lazy("Assistant"), "chat": gettext_lazy("Discord chat")}
NOTHING = {"calls": 0, "tokens": 0, "credits": 0}
# "credits" is taken by the column.
SUMS = {"calls": Count("pk"), "tokens": Sum(F("input_tokens") + F("output_tokens")), "cost": Sum("credits")}
COLUMNS = [
    *("at", "person", "server", "feature", "model", "payer"),
    *("input_tokens", "output_tokens", "estimated", "credits", "failed"),
]


def months_of(team: Team) -> list[date]:
    """From this month back to the team's first call."""
    months = [timezone.now().date().replace(day=1)]
    first = team.usage.order_by("at").values_list("at", flat=True).first()
    while first and months[-1] > first.date():
        months.append((months[-1] - timedelta(days=1)).replace(day=1))
    return months


def summary(team: Team, month: date) -> Json:
    rows = _calls_in(team, month)
    totals = rows.aggregate(**SUMS, guessed=Count("pk", Q(estimated=True)), broken=Count("pk", Q(failed=True)))
    by_day = {each["day"]: _sums(each) for each in rows.values(day=TruncDate("at")).annotate(**SUMS)}
    return {
        "month": f"{month:%Y-%m}",
        **_sums(totals),
        "estimated_calls": totals["guessed"],
        "failed_calls": totals["broken"],
        "cap": CreditCap.objects.filter(team=team).values_list("monthly_credits", flat=True).first(),
        "by_day": [{"label": day.isoformat(), **by_day.get(day, NOTHING)} for day in _days(month)],
        "by_model": _slices(rows.values(label=F("model"))),
        # The ids keep apart two people of one name.
        "by_person": _slices(rows.values("user", speaker=_speaker(), label=_person())),
        "by_feature": [
            each | {"label": str(FEATURES.get(each["label"], each["label"]))}
            for each in _slices(rows.values(label=F("feature")))
        ],
    }


def write_csv(team: Team, month: date, file: HttpResponse) -> None:
    rows = _calls_in(team, month).annotate(person=_person()).order_by("at", "pk")
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    for row in rows.values_list(*(f"{name}__name" if name == "server" else name for name in COLUMNS)).iterator():
        writer.writerow(map(_cell, row))


def _cell(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return inert(value) if isinstance(value, str) else value


def _days(month: date) -> list[date]:
    return [month.replace(day=day + 1) for day in range(calendar.monthrange(month.year, month.month)[1])]


def _calls_in(team: Team, month: date) -> QuerySet[Usage]:
    days = _days(month)
    start, end = datetime.combine(days[0], time.min, UTC), datetime.combine(days[-1], time.max, UTC)
    return team.usage.filter(at__range=(start, end))


def _speaker() -> Case:
    """The team is not shown who writes to the bot in private."""
    return Case(When(server__isnull=False, then="account_id"))


def _person() -> Coalesce:
    in_server = ServerMember.objects.filter(server=OuterRef("server"), account_id=OuterRef("account_id"))
    return Coalesce(
        NullIf("user__first_name", Value("")),
        "user__username",
        Subquery(in_server.values("username")),
        Cast(_speaker(), TextField()),
        Case(When(account_id__isnull=False, then=Value(_("Direct messages"))), default=Value(_("Unknown"))),
        output_field=TextField(),
    )


def _sums(row: Mapping[str, Any]) -> Json:
    return {"calls": row["calls"], "tokens": row["tokens"] or 0, "credits": row["cost"] or 0}


def _slices(groups: QuerySet[Usage, Any]) -> list[Json]:
    """The largest, and the rest as one."""
    found = [{"label": each["label"], **_sums(each)} for each in groups.annotate(**SUMS)]
    found.sort(key=lambda each: (-each["credits"], -each["tokens"]))
    if len(found) > MAX_SLICES:
        rest = found[MAX_SLICES - 1 :]
        found[MAX_SLICES - 1 :] = [
            {"label": _("All others"), **{key: sum(row[key] for row in rest) for key in NOTHING}}
        ]
    return found
