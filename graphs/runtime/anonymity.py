"""Runs of an anonymous command keep no record of who used it or what they typed.

A wait and an unsent message need both, so those are kept, unseen, until they are over.
"""

from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from graphs.language.effects import HIDDEN_TEXT
from graphs.language.events import COMMAND_USED, INTERACTIONS
from graphs.models import CardCount, CommandUse, GraphRun, MemberReadings, Passage, PostedMessage, RunEffect
from tomori.accounts.fingerprints import fingerprint
from tomori.discord import outbox
from tomori.discord.models import OutboxItem

# The path goes too: its conditions tell of the member's roles and of what they typed.
FORGOTTEN: dict[str, Any] = {
    "account_id": 0,
    "member_name": "",
    "values": {},
    "channel_id": None,
    "message_id": None,
    "path": [],
    "scratch": {},
}
HIDDEN_DETAILS: dict[str, Any] = {
    "text": {"content": HIDDEN_TEXT},
    **dict.fromkeys(["shown", "title", "nickname", "member_name"], HIDDEN_TEXT),
    "embed": {},
    "buttons": [],
    "menu": None,
    "ping_members": [],
    "account_id": 0,
}

# Teammates, staff and the assistant see neither the member nor the text of these. Editors do, unless it is anonymous.
CONFIDENTIAL = Q(anonymous=True) | Q(confidential=True) | Q(event=COMMAND_USED) & ~Q(values={})
CONFIDENTIAL_USE = Q(anonymous=True) | Q(confidential=True)
ANONYMOUS_USE: dict[str, Any] = {"anonymous": True, "account_id": 0, "member_name": "", "options": [], "role_ids": []}


def pseudonym(purpose: str, account_id: int) -> int:
    """Stands in for an account's id where uses must be counted. It is below zero, where no id is."""
    return -int(fingerprint(purpose, account_id)[:15], 16)


def _passages(graph_id: int, account_id: int) -> QuerySet[Passage]:
    """A count goes on under the id that it began with, if the command stops being anonymous."""
    return Passage.objects.filter(
        graph_id=graph_id, account_id__in=[account_id, pseudonym(f"once:{graph_id}", account_id)]
    )


def passed_times(graph_id: int, account_id: int) -> dict[str, datetime]:
    passage = _passages(graph_id, account_id).first()
    return passage.times() if passage else {}


def passage_of(graph_id: int, account_id: int, *, anonymous: bool) -> Passage:
    """The caller holds the server's lock."""
    stored_as = pseudonym(f"once:{graph_id}", account_id) if anonymous else account_id
    return _passages(graph_id, account_id).first() or Passage.objects.create(graph_id=graph_id, account_id=stored_as)


def forget_finished(runs: QuerySet[GraphRun]) -> None:
    runs.filter(waits=None).update(**FORGOTTEN)


def make_deliveries_confidential(runs: QuerySet[GraphRun]) -> None:
    outbox.make_confidential(
        OutboxItem.objects.filter(pk__in=RunEffect.objects.filter(run__in=runs).values("delivery"))
    )


def anonymize_uses(command_id: int) -> None:
    CommandUse.objects.filter(command_id=command_id).update(**ANONYMOUS_USE)


def anonymize(graph_id: int) -> None:
    """For the earlier uses of a command that has just become anonymous."""
    passages = list(Passage.objects.filter(graph_id=graph_id, account_id__gt=0))
    for passage in passages:
        passage.account_id = pseudonym(f"once:{graph_id}", passage.account_id)
    Passage.objects.bulk_update(passages, ["account_id"], batch_size=500)
    runs = GraphRun.objects.filter(version__graph=graph_id, event__in=INTERACTIONS)
    PostedMessage.objects.filter(graph=graph_id).update(addressee=None)
    runs.update(anonymous=True, own_readings=[], readings=[])
    MemberReadings.objects.filter(run__in=runs).delete()
    # After a few uses, the counts tell the paths.
    CardCount.objects.filter(graph=graph_id).delete()
    forget_finished(runs)
    make_deliveries_confidential(runs)
    RunEffect.objects.filter(run__in=runs).update(account_id=None, member_name="")
    records = list(RunEffect.objects.filter(run__in=runs, details__has_any_keys=list(HIDDEN_DETAILS)))
    for record in records:
        record.details |= {name: blank for name, blank in HIDDEN_DETAILS.items() if record.details.get(name)}
    RunEffect.objects.bulk_update(records, ["details"], batch_size=500)
