"""Stored readings and options, in the reader's language."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from graphs.document.durations import in_words
from graphs.document.graph import Json
from graphs.document.values import Mention, MessageRef, ValueType, from_json
from graphs.engine import condition_facts
from graphs.language.showing import date_in_words
from graphs.runtime.readings import members_in
from tomori.servers.snapshot import Snapshot


class Shown(NamedTuple):
    label: str
    value: str


class ReadingWords:
    def __init__(self, snapshot: Snapshot, readings: Iterable[Json], owners: Iterable[int] = ()) -> None:
        """Takes all that it will be asked about, to find the members' names in one statement."""
        named = {*owners, *(account_id for each in readings for account_id in members_in(each))}
        self.snapshot = snapshot
        self.names = dict(snapshot.server.members.filter(account_id__in=named).values_list("account_id", "name"))

    def shown(self, stored: Json, owner: int = 0) -> Shown:
        """`owner` is the account that it is about, where that is not the run's."""
        label = _source_in_words(stored["source"])
        return Shown(f"{label} ({self._member(owner)})" if owner else label, self._value(stored))

    def option(self, stored: Json) -> Shown:
        return Shown(stored["source"], self._value(stored))

    def _value(self, stored: Json) -> str:
        if stored.get("withheld"):
            return _("not kept, since the run read a message")
        value = from_json(ValueType(stored["type"]), stored["value"])
        if value is None or value == ():
            return _("never") if stored["source"] == condition_facts.LAST_PASSED else _("not set")
        text = ", ".join(map(self._item, value if isinstance(value, tuple) else [value]))
        if more := stored.get("more"):
            return _("%(items)s and %(count)d more") % {"items": text, "count": more}
        return text

    def _item(self, value: Any) -> str:
        snapshot = self.snapshot
        if isinstance(value, Mention):
            if value.type == ValueType.MEMBER:
                return self._member(value.id)
            return (snapshot.role_name if value.type == ValueType.ROLE else snapshot.channel_name)(value.id)
        if isinstance(value, MessageRef):
            return _("a message in %(channel)s") % {"channel": snapshot.channel_name(value.channel_id)}
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        if isinstance(value, datetime):
            return date_in_words(value, snapshot.server.zone)
        if isinstance(value, timedelta):
            return in_words(round(value.total_seconds()))
        return _("“%(text)s”") % {"text": value} if isinstance(value, str) else str(value)

    def _member(self, account_id: int) -> str:
        return self.names.get(account_id) or str(account_id)


def _source_in_words(source: str) -> str:
    """A formula starts with "=", and a fact with ":". Anything else is a placeholder's name."""
    facts = {
        condition_facts.THEIR_LEVEL: _("Level"),
        condition_facts.JOINED: _("Joined the server"),
        condition_facts.LAST_PASSED: _("Last passed this card"),
        condition_facts.WHERE: _("Channel"),
        condition_facts.ROLLED: _("Rolled, of 100"),
    }
    return facts.get(source) or (source[1:] if source.startswith("=") else f"{{{source}}}")
