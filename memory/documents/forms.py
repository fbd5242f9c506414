from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memory.documents.models import Document
from proxy.audience import READING
from tomori.saving.forms import MergingForm
from tomori.servers.permissions import HOLDS_MESSAGES, VOICE_CHANNELS
from tomori.servers.snapshot import snapshot_of
from tomori.web.pages import SignedInRequest

MAX_DOCUMENTS = 50


class DocumentForm(MergingForm, forms.ModelForm[Document]):
    channel_id = forms.TypedChoiceField(
        label=_("Channel"),
        coerce=int,
        required=False,
        empty_value=None,
        help_text=_("The bot uses the document only where everyone can also read this channel."),
    )
    link = forms.URLField(
        label=_("Link"),
        required=False,
        max_length=500,
        assume_scheme="https",
        validators=[URLValidator(["http", "https"])],
        help_text=_("For text written here: where members can read it. The bot cites this link, and never opens it."),
    )

    class Meta:
        model = Document
        fields = ["title", "source", "channel_id", "text", "link"]
        widgets = {"text": forms.Textarea({"rows": 12})}
        help_texts = {"text": _("For text written here. Leave an empty line between subjects.")}

    def __init__(self, data: Any, document: Document, request: SignedInRequest) -> None:
        super().__init__(data, instance=document, request=request)
        self.snapshot = snapshot = snapshot_of(document.server)
        channels = [each for each in snapshot.live_channels() if each.type in HOLDS_MESSAGES - VOICE_CHANNELS]
        choices: dict[int | str, str] = {"": gettext("None: the whole server")}
        # A deleted channel stays chosen, or saving would quietly open the document to the whole server.
        for channel_id in [*(each.pk for each in channels), *filter(None, [document.channel_id])]:
            choices[channel_id] = snapshot.channel_name(channel_id)
        fields: dict[str, Any] = self.fields
        fields["channel_id"].choices = choices

    def clean(self) -> None:
        typed, snapshot = self.cleaned_data, self.snapshot
        channel = snapshot.channels.get(typed.get("channel_id") or 0)
        if not self.instance.pk and snapshot.server.documents.count() >= MAX_DOCUMENTS:
            self.add_error(None, gettext("A server has at most %(limit)d documents.") % {"limit": MAX_DOCUMENTS})
        elif typed.get("source") == Document.Source.TEXT:
            if typed.get("text") == "":
                self.add_error("text", gettext("Write or paste the text, or choose another source."))
        elif typed.get("text"):
            self.add_error("text", gettext("This text would not be used. Empty it, or choose another source."))
        elif channel is None:
            self.add_error("channel_id", gettext("Choose the channel to read."))
        elif snapshot.bot and not snapshot.may(snapshot.bot, READING, channel):
            self.add_error("channel_id", gettext("The bot needs View Channel and Read Message History there."))
