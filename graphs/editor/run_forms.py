from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.runtime.alerts import channel_problem
from graphs.runtime.runlog import Cursor
from tomori.saving.forms import MergingForm
from tomori.servers.permissions import HOLDS_MESSAGES, THREADS
from tomori.servers.snapshot import Snapshot
from tomori.web.api import MAX_ID


class RunSearch(forms.Form):
    member = forms.CharField(required=False, max_length=100)
    graph = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    card = forms.CharField(required=False, max_length=64)
    failed = forms.BooleanField(required=False)
    since = forms.DateTimeField(required=False)
    before = forms.RegexField(r"^[0-9]{1,19}(\.[0-9]{1,19})?$", required=False)

    def clean_before(self) -> Cursor | None:
        text = self.cleaned_data["before"]
        return Cursor(*(min(int(each), MAX_ID) for each in text.split("."))) if text else None


class AlertForm(MergingForm, forms.Form):
    channel = forms.TypedChoiceField(
        label=_("Channel"),
        required=False,
        coerce=int,
        empty_value=None,
        help_text=_("At most one message in 10 minutes. It pings nobody, names no member and quotes nothing."),
    )

    def __init__(self, *args: Any, snapshot: Snapshot, chosen: int | None, **kwargs: Any) -> None:
        super().__init__(*args, initial={"channel": chosen}, **kwargs)
        self.snapshot = snapshot
        offered = [
            each.pk for each in snapshot.live_channels() if each.type in HOLDS_MESSAGES and each.type not in THREADS
        ]
        # One that was deleted or hidden since is still what is stored.
        offered += [chosen] if chosen and chosen not in offered else []
        named = [(str(each), snapshot.channel_name(each)) for each in offered]
        self.fields["channel"].choices = [("", gettext("Nowhere")), *named]  # type: ignore[attr-defined]

    def clean_channel(self) -> int | None:
        channel_id: int | None = self.cleaned_data["channel"]
        if channel_id and (problem := channel_problem(channel_id, self.snapshot)):
            raise forms.ValidationError(problem)
        return channel_id
