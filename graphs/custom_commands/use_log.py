"""Puts refusals and simple replies in the run log.

An answer must not wait for the database's writer, so a use is only noted in memory, and a job of the same process
writes it a moment later.
"""

import json
import threading
from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from graphs.custom_commands.models import CustomCommand
from graphs.models import CommandUse
from graphs.runtime.anonymity import ANONYMOUS_USE
from graphs.runtime.readings import kept_options
from tomori.core.database import is_temporary
from tomori.discord.events import Member

# The same use by the same member within this time adds to the first one's count.
REPEATS_WITHIN = timedelta(hours=1)
# While the database is away, further uses are answered but not logged.
MAX_NOTED = 10_000
WRITTEN_AT_ONCE = 100

_noted: dict[str, CommandUse] = {}
_noting = threading.Lock()


def note(
    command: CustomCommand,
    member: Member,
    outcome: str,
    *,
    options: Mapping[str, Any] | None = None,
    role_ids: Sequence[int] = (),
) -> None:
    now = timezone.now()
    details = {
        "account_id": member.id,
        "member_name": member.name,
        "options": kept_options(options or {}),
        "role_ids": list(role_ids),
        "confidential": bool(command.options),
    }
    place = {"server_id": command.server_id, "command_id": command.pk, "command_name": command.name}
    _hold(
        CommandUse(
            **place, **details | (ANONYMOUS_USE if command.anonymous else {}), outcome=outcome, at=now, last_at=now
        )
    )


def _hold(use: CommandUse) -> None:
    key = json.dumps([use.command_id, use.account_id, use.outcome, use.options, use.role_ids])
    with _noting:
        if same := _noted.get(key):
            same.times += use.times
            same.at, same.last_at = min(same.at, use.at), max(same.last_at, use.last_at)
        elif len(_noted) < MAX_NOTED:
            _noted[key] = use


def write_noted() -> None:
    for _batch in range(0, len(_noted), WRITTEN_AT_ONCE):
        with _noting:
            uses = [_noted.pop(key) for key in list(islice(_noted, WRITTEN_AT_ONCE))]
        try:
            _write(uses)
        except Exception as error:
            for use in uses if is_temporary(error) else ():
                use.pk = None
                _hold(use)
            raise


@transaction.atomic
def _write(uses: Sequence[CommandUse]) -> None:
    """A command may have been deleted, or made anonymous, since it was used."""
    rows = CustomCommand.objects.filter(pk__in={use.command_id for use in uses}).select_for_update(no_key=True)
    commands = {(each.server_id, each.pk): each for each in rows.order_by("pk")}
    for use in uses:
        if command := commands.get((use.server_id, use.command_id)):
            use.graph_id = command.graph_id
            vars(use).update(ANONYMOUS_USE if command.anonymous else {})
            _add(use)


def _add(use: CommandUse) -> None:
    theirs = CommandUse.objects.filter(command_id=use.command_id, account_id=use.account_id, outcome=use.outcome)
    latest = theirs.filter(at__gt=use.at - REPEATS_WITHIN).order_by("-at").first()
    if latest and (latest.options, latest.role_ids) == (use.options, use.role_ids):
        theirs.filter(pk=latest.pk).update(times=F("times") + use.times, last_at=use.last_at)
    else:
        use.save()
