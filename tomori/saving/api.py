"""Merging for API views. A request may carry `started_from`: the values that its sender saw before editing."""

from collections.abc import Collection, Mapping
from typing import Any

from django.utils.translation import gettext as _

from tomori.core.errors import Conflict
from tomori.saving.authors import record_author, who_changed
from tomori.saving.merging import merge
from tomori.web.api import View

STARTED_FROM = "started_from"


class MergingView(View):
    """Call both methods in the transaction that has locked what is being saved."""

    set_fields: Collection[str] = ()

    def merged_data(self, stored: Mapping[str, Any]) -> Any:
        """The request's data, merged with what a GET would now answer. A clash is refused with 409."""
        data = self.request.data
        if not isinstance(data, dict) or not isinstance(base := data.get(STARTED_FROM), dict):
            return data
        merged = {
            name: merge(base[name], data[name], value, is_set=name in self.set_fields)
            for name, value in stored.items()
            if name in base and name in data
        }
        clashes = [
            {
                "field": name,
                "message": who_changed(self.request.path, name, stored[name], reader=self.user),
                "stored": stored[name],
                "mine": each.mine,
                "theirs": each.theirs,
            }
            for name, each in merged.items()
            if each.is_clash
        ]
        if clashes:
            raise Conflict(_("Nothing was saved. Choose which value to keep, then save again."), clashes=clashes)
        return data | {name: each.mine for name, each in merged.items()}

    def record_author(self, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
        changed = {name: value for name, value in after.items() if value != before.get(name)}
        record_author(self.request.path, changed, self.user)
