from typing import Any

from django import forms
from django.core.validators import RegexValidator, URLValidator
from django.utils.translation import gettext_lazy as _

from commands.forms import NameField, agents_field
from commands.models import McpServer
from tomori.saving.forms import MergingForm
from tomori.teams.models import Team
from tomori.web.pages import SignedInRequest

# Setting one of these would change where the request goes, or how it is read.
HEADER = RegexValidator(
    r"(?i)\A(?!host\Z|connection\Z|content-|accept|transfer-|mcp-)[a-z][a-z0-9-]*\Z",
    _("Give a header such as Authorization or X-API-Key."),
)


def _token_field(label: Any, help_text: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        max_length=4000,
        validators=[RegexValidator(r"\A[ -~]*\Z", _("A token has only unaccented letters, digits and punctuation."))],
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text=help_text,
    )


class NewServerForm(forms.Form):
    name = NameField(label=_("Name"))
    url = forms.CharField(
        label=_("Address"),
        max_length=2000,
        validators=[URLValidator(["https"], message=_("Give a public address that starts with https://."))],
        help_text=_("Its Streamable HTTP endpoint, which often ends in /mcp. Only its host is shown afterwards."),
    )
    token = _token_field(_("Token"), _("If the server needs one. It is stored encrypted, and never shown."))
    header = forms.CharField(
        label=_("Header for the token"),
        required=False,
        max_length=64,
        validators=[HEADER],
        help_text=_("Leave it empty for Authorization: Bearer."),
    )

    def __init__(self, *args: Any, team: Team, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["agents"] = agents_field(team)

    def server(self) -> McpServer:
        typed = self.cleaned_data
        return McpServer(url=typed["url"], token=typed["token"], header=typed["header"] or "Authorization")


class ServerForm(MergingForm, forms.Form):
    allowed = forms.TypedMultipleChoiceField(
        label=_("Tools that run without asking"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "Only the owner can tick these. The agent can then call them for any teammate, with anything that it "
            "has read."
        ),
    )
    token = _token_field(_("New token"), _("Leave it empty to keep the present one."))

    def __init__(self, data: Any, server: McpServer, request: SignedInRequest) -> None:
        skill = server.skill
        commands = list(skill.commands.all())
        initial = {"allowed": [each.pk for each in commands if each.runs_unasked], "agents": list(skill.agents.all())}
        super().__init__(data, initial=initial, request=request)
        fields: dict[str, Any] = self.fields
        fields["agents"] = agents_field(skill.team)
        fields["allowed"].choices = [(each.pk, f"/{each.name}") for each in commands]
        fields["allowed"].disabled = request.user.pk != skill.team.owner_id
