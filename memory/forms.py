from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memory.reach import ANYWHERE, DMS_ONLY, Extent, Reach, reach_in_words
from memory.writing import MAX_LENGTH
from proxy.audience import READING
from tomori.saving.forms import MergingForm
from tomori.servers.models import ServerMember
from tomori.servers.permissions import HOLDS_MESSAGES, THREADS
from tomori.servers.snapshot import snapshot_of


class ProfileForm(MergingForm, forms.Form):
    nickname = forms.CharField(label=_("Nickname"), max_length=100, required=False)
    pronouns = forms.CharField(label=_("Pronouns"), max_length=100, required=False)
    appearance = forms.CharField(
        label=_("Appearance"), max_length=MAX_LENGTH, required=False, widget=forms.Textarea({"rows": 2})
    )


def key_of(reach: Reach) -> str:
    return f"{reach.extent} {reach.server_id or 0} {reach.channel_id or 0}"


Choices = dict[str, dict[Reach, str]]


def reaches_for(account_id: int) -> Choices:
    """By heading: the servers that the account is in, with the channels that it can read."""
    choices: Choices = {gettext("Any server"): {DMS_ONLY: str(Extent.DMS.label), ANYWHERE: str(Extent.ANYWHERE.label)}}
    rows = ServerMember.objects.filter(account_id=account_id, server__team__isnull=False, server__has_bot=True)
    for member in rows.select_related("server").order_by("server__name"):
        server, snapshot = member.server, snapshot_of(member.server)
        group = choices.setdefault(str(server), {})
        group[Reach(Extent.SERVER, server.pk)] = gettext("All of %(server)s") % {"server": server}
        for channel in snapshot.live_channels():
            if channel.type in HOLDS_MESSAGES - THREADS and snapshot.may(member, READING, channel):
                group[Reach(Extent.CHANNEL, server.pk, channel.pk)] = str(channel)
    return choices


class ReachForm(forms.Form):
    reach = forms.ChoiceField(
        label=_("Where the bot may use it"),
        help_text=_("Always in your DMs too. Choosing a server or channel lets that server's own model read it."),
    )

    def __init__(self, *args: Any, choices: Choices, current: Reach | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        if current and not any(current in group for group in choices.values()):
            choices = {gettext("Now"): {current: reach_in_words(current)}} | choices
        self.reaches = {key_of(reach): reach for group in choices.values() for reach in group}
        fields: dict[str, Any] = self.fields
        fields["reach"].choices = {"": ""} | {
            heading: {key_of(reach): label for reach, label in group.items()} for heading, group in choices.items()
        }

    def clean_reach(self) -> Reach:
        return self.reaches[self.cleaned_data["reach"]]


class MemoryForm(MergingForm, ReachForm):
    text = forms.CharField(label=_("Memory"), widget=forms.Textarea({"rows": 2}))
    field_order = ["text"]
