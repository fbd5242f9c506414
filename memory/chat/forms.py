import re
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memory.chat.channel_choices import chat_channels, obstacle_to_chat, persona_channels
from memory.chat.models import ChatSettings
from memory.chat.personas import checked_trigger_words
from memory.models import Persona, ServerNote
from memory.notes import memory_is_on, switch_memory
from tomori.core.errors import Refused
from tomori.saving.forms import MergingForm
from tomori.servers.members import find_members
from tomori.servers.models import Server
from tomori.servers.permissions import ChannelType
from tomori.servers.snapshot import snapshot_of
from tomori.web.pages import SignedInRequest


class ChatSettingsForm(MergingForm, forms.ModelForm[ChatSettings]):
    has_memory = forms.BooleanField(
        label=_("AI Memory"),
        required=False,
        help_text=_("Off, the bot neither saves nor uses notes and personal memories here. Nothing is deleted."),
    )
    channel_ids = forms.TypedMultipleChoiceField(
        label=_("Channels"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick none for every channel. A thread follows its channel."),
    )
    field_order = ["enabled", "has_memory", "reads_attachments", "persona", "channel_ids"]

    class Meta:
        model = ChatSettings
        fields = ["enabled", "reads_attachments", "persona", "channel_ids", "cooldown_seconds", "daily_quota"]
        help_texts = {
            "enabled": _("It answers a mention, a reply, or its persona's name or trigger words."),
            "reads_attachments": _("Those on the message that it answers. Each picture costs about 1,000 tokens."),
            "cooldown_seconds": _("After asking the bot something, an account gets no answer for this long."),
            "daily_quota": _("Counted from midnight UTC. The members of a plural system share their account's."),
        }

    def __init__(self, data: Any, server: Server, request: SignedInRequest) -> None:
        chat = ChatSettings.objects.filter(server=server).first() or ChatSettings(server=server)
        super().__init__(data, instance=chat, initial={"has_memory": memory_is_on(server)}, request=request)
        snapshot = snapshot_of(server)
        obstacles = {each: obstacle_to_chat(snapshot, each) for each in chat_channels(snapshot, chat.channel_ids)}
        self.unusable_channels = [text for each, text in obstacles.items() if text and each.pk in chat.channel_ids]
        fields: dict[str, Any] = self.fields
        fields["channel_ids"].choices = [(each.pk, text or str(each)) for each, text in obstacles.items()]
        fields["persona"].queryset = Persona.objects.filter(team=server.team_id or 0)
        fields["persona"].empty_label = gettext("Tomori (the default)")

    def save(self, commit: bool = True) -> ChatSettings:
        self.instance.channel_ids = self.cleaned_data["channel_ids"]
        switch_memory(self.instance.server, on=self.cleaned_data["has_memory"])
        return super().save(commit)


class ChannelPersonaForm(forms.Form):
    channel = forms.TypedChoiceField(label=_("Channel or category"), coerce=int)
    speaker = forms.ModelChoiceField(Persona.objects.none(), label=_("Speaks as"), required=False)

    def __init__(self, data: Any, server: Server) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["channel"].choices = [("", "")] + [
            (each.pk, each.name if each.type == ChannelType.CATEGORY else str(each))
            for each in persona_channels(snapshot_of(server))
        ]
        fields["speaker"].queryset = Persona.objects.filter(team=server.team_id or 0)
        fields["speaker"].empty_label = gettext("Tomori (the default)")


class NoteForm(MergingForm, forms.Form):
    text = forms.CharField(label=_("Note"), widget=forms.Textarea({"rows": 2}))
    may_overrule = False

    def __init__(self, data: Any, note: ServerNote | None, request: SignedInRequest) -> None:
        if note:
            # An edit may make a new row, but it is still the same note.
            options: dict[str, Any] = {"initial": {"text": note.text}, "subject": f"note {note.first_id}"}
            super().__init__(data, auto_id=f"note-{note.pk}-%s", request=request, **options)
            self.fields["text"].widget.attrs["aria-label"] = gettext("Note")
        else:
            super().__init__(data, request=request)
            self.fields["text"].label = gettext("New note")
            self.fields["text"].widget.attrs["placeholder"] = gettext("Game night is on Fridays at 20:00 UTC.")


class BlockForm(forms.Form):
    account = forms.CharField(label=_("Name or Discord id"), max_length=100)

    def __init__(self, data: Any, server: Server) -> None:
        super().__init__(data)
        self.server = server

    def clean_account(self) -> tuple[int, str]:
        typed = self.cleaned_data["account"].removeprefix("@")
        if re.fullmatch(r"[0-9]{15,}", typed):
            if int(typed) >= 2**63:
                raise forms.ValidationError(gettext("That number is too long to be a Discord id."))
            member = self.server.members.filter(account_id=int(typed)).first()
            return int(typed), member.name if member else ""
        similar = find_members(self.server, typed)
        found = list(similar.filter(username__iexact=typed)[:2] or similar.filter(name__iexact=typed)[:2])
        if len(found) != 1:
            raise forms.ValidationError(
                gettext("No one account here has exactly that name. Enter its username, or its Discord id.")
            )
        return found[0].account_id, found[0].name


class PersonaForm(MergingForm, forms.ModelForm[Persona]):
    trigger_words = forms.CharField(
        label=_("Trigger words"),
        required=False,
        help_text=_("Separated by commas. The bot answers any message that holds one as a whole word."),
    )

    class Meta:
        model = Persona
        fields = ["name", "answers_to_name", "instructions", "trigger_words"]
        widgets = {"instructions": forms.Textarea(attrs={"rows": 8})}
        help_texts = {
            "name": _("What it calls itself. The bot's name in Discord stays the same."),
            "answers_to_name": _("Untick this if its name is an everyday word."),
            "instructions": _("Its character and tone, and what it should or should not talk about."),
        }

    def __init__(self, data: Any, persona: Persona, request: SignedInRequest) -> None:
        super().__init__(
            data, instance=persona, initial={"trigger_words": ", ".join(persona.trigger_words)}, request=request
        )

    def clean_trigger_words(self) -> list[str]:
        try:
            return checked_trigger_words(re.split("[,，、]", self.cleaned_data["trigger_words"]))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
