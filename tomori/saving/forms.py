"""Merging for Django forms. The page carries what each field started from, in one hidden input."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property, wraps
from typing import Any

from django import forms
from django.db import connection, transaction
from django.http import HttpResponse, QueryDict
from django.utils.html import format_html
from django.utils.translation import gettext as _

from tomori.saving.api import STARTED_FROM
from tomori.saving.authors import record_author, who_changed
from tomori.saving.merging import Merged, merge
from tomori.web.pages import SignedInRequest

# Any number that no other advisory lock uses.
FORM_LOCK = 0x666F726D
UNMERGED_WIDGETS = forms.PasswordInput, forms.FileInput, forms.MultiWidget, forms.HiddenInput

Value = str | bool | list[str]


def one_save_at_a_time(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Nobody else saves a form between this view's reading of the stored values and its writing."""

    @wraps(view)
    def locked(request: SignedInRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        # On SQLite, a transaction already holds the only write lock.
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [FORM_LOCK])
            return view(request, *args, **kwargs)

    return locked


def started_from(data: Any, name: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(values := json.loads(data.get(name, "")), dict):
            return values
    return {}


class MergingForm(forms.BaseForm):
    """Give it the stored values as `initial` or `instance`, and call `record_author` once it is saved.

    On a clash it is invalid, and is drawn as having started from what is stored now. So saving again keeps mine.
    """

    def __init__(self, *args: Any, request: SignedInRequest, subject: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user, self.subject = request.user, subject or request.path
        self.clashes: dict[str, dict[str, str]] = {}

    @cached_property
    def stored(self) -> dict[str, Value]:
        return {
            each.name: _value(each.field, each.field.prepare_value(each.initial))
            for each in self
            if not (each.field.disabled or isinstance(each.field.widget, UNMERGED_WIDGETS))
        }

    def started_from_input(self) -> str:
        value = json.dumps(self.stored, ensure_ascii=False)
        return format_html('<input type="hidden" name="{}" value="{}">', self.add_prefix(STARTED_FROM), value)

    def typed(self) -> dict[str, Value]:
        return {name: _value(self.fields[name], self[name].data) for name in self.stored}

    def fields_to_confirm(self) -> Collection[str]:
        """Those in which someone else's change is a clash, even if this person left them alone."""
        return ()

    def full_clean(self) -> None:
        if self.is_bound:
            self._merge()
        super().full_clean()
        if self.clashes:
            self.report_clashes()

    def report_clashes(self) -> None:
        """Each is drawn beside its field, by forms/clash.html."""
        self.add_error(None, _("Nothing was saved. Choose which value to keep, then save again."))

    def record_author(self) -> None:
        changed = {name: value for name, value in self.typed().items() if value != self.stored[name]}
        record_author(self.subject, changed, self.user)

    def _merge(self) -> None:
        base, typed = started_from(self.data, self.add_prefix(STARTED_FROM)), self.typed()
        if not base or not isinstance(self.data, QueryDict):
            return
        data, to_confirm = self.data.copy(), self.fields_to_confirm()
        for name in typed.keys() & base.keys():
            mine, stored = typed[name], self.stored[name]
            merged = merge(base[name], mine, stored, is_set=True)
            if name in to_confirm and stored != base[name]:
                merged = Merged(mine, stored)
            if merged.is_clash:
                self.clashes[name] = {
                    "message": who_changed(self.subject, name, stored, reader=self.user),
                    "mine": _shown(self.fields[name], mine),
                    "theirs": _shown(self.fields[name], stored),
                    "their_value": json.dumps(stored),
                }
            elif merged.mine != mine:
                data.setlist(self.add_prefix(name), _posted(merged.mine))
        self.data = data


def _value(field: forms.Field, value: Any) -> Value:
    """The same for a stored value and for that value as a browser sends it back."""
    if isinstance(field.widget, forms.CheckboxInput):
        return bool(value)
    if isinstance(field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField):
        return sorted(map(str, value or ()))
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _posted(value: Value) -> list[str]:
    if isinstance(value, bool):
        return ["on"] if value else []
    return value if isinstance(value, list) else [value]


def _shown(field: forms.Field, value: Value) -> str:
    if isinstance(value, bool):
        return _("On") if value else _("Off")
    labels = {str(key): str(label) for key, label in getattr(field, "choices", ())}
    return ", ".join(labels.get(each, each) for each in _posted(value)) or _("Nothing")
