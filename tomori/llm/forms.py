from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _

from tomori.llm.calls import Endpoint, ModelError
from tomori.llm.endpoints import key_for, origin_of, platform_endpoint, require_allowed, with_own_parts
from tomori.llm.models import EndpointSettings, Payer, PlatformEndpoint, TeamEndpoint
from tomori.llm.public_addresses import is_public
from tomori.saving.forms import MergingForm


class EndpointForm(MergingForm, forms.ModelForm[Any]):
    instance: EndpointSettings

    new_key = forms.RegexField(
        r"^[!-~]+$",
        label=_("API key"),
        required=False,
        strip=True,
        max_length=2000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        error_messages={"invalid": _("A key has no spaces or accented letters. Copy it again.")},
    )
    remove_key = forms.BooleanField(label=_("Remove the saved key"), required=False)
    field_order = ["base_url", "new_key", "remove_key", "model"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["model"].widget.attrs |= {"list": f"{self.prefix}-models", "autocomplete": "off"}
        if self.instance.key:
            self.fields["new_key"].help_text = _("A key is saved. Leave this blank to keep it.")
        else:
            self.fields["new_key"].help_text = _("Only if the endpoint needs one. It is never shown again.")
            del self.fields["remove_key"]

    def fields_to_confirm(self) -> list[str]:
        """A typed key is for the address that was on screen."""
        return ["base_url"] if self["new_key"].data else []

    def clean_base_url(self) -> str:
        url: str = self.cleaned_data["base_url"].rstrip("/").removesuffix("/chat/completions")
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.split() == [url]
        except ValueError:
            is_sound = False
        if url and not is_sound:
            raise forms.ValidationError(_("Enter a full address, such as https://api.openai.com/v1."))
        if url and ("@" in parts.netloc or parts.query or parts.fragment):
            raise forms.ValidationError(_("The address may hold no password or query. Put the key in its own field."))
        return url

    def address(self) -> str:
        """Where the key would be sent."""
        return str(self.cleaned_data["base_url"])

    def key(self) -> str:
        kept = "" if self.cleaned_data.get("remove_key") else key_for(self.instance, self.address())
        return str(self.cleaned_data["new_key"] or kept)

    def endpoint(self) -> Endpoint:
        return Endpoint(self.address(), self.cleaned_data["model"], Payer.PLATFORM, self.key())

    def save(self, commit: bool = True) -> Any:
        self.instance.key, self.instance.key_origin = self.key(), origin_of(self.address())
        return super().save(commit)


class PlatformEndpointForm(EndpointForm):
    prefix = "platform"

    class Meta:
        model = PlatformEndpoint
        fields = ["base_url", "model"]
        help_texts = {"base_url": _("Any OpenAI-compatible endpoint, such as http://localhost:11434/v1 for Ollama.")}


class TeamEndpointForm(EndpointForm):
    prefix = "team"

    class Meta:
        model = TeamEndpoint
        fields = ["base_url", "model", "use_for_chat"]
        help_texts = {
            "base_url": _("HTTPS at a public address. Leave it blank for the platform's endpoint."),
            "model": _("Leave it blank for the platform's model."),
        }

    def clean_base_url(self) -> str:
        """Rejects obviously wrong addresses early. The real check is on the address that is connected to."""
        url = super().clean_base_url()
        if url and (urlsplit(url).scheme != "https" or _is_plainly_local(urlsplit(url).hostname or "")):
            raise forms.ValidationError(
                _("A team's endpoint must be HTTPS at a public address. Only the operator can set a local one.")
            )
        return url

    def clean(self) -> dict[str, Any] | None:
        if not self.errors:
            try:
                require_allowed(self.endpoint(), platform_endpoint())
            except ModelError as error:
                self.add_error("model", str(error))
        return super().clean()

    def address(self) -> str:
        return super().address() or platform_endpoint().base_url

    def endpoint(self) -> Endpoint:
        data = self.cleaned_data
        return with_own_parts(
            platform_endpoint(), base_url=data["base_url"], key=self.key(), model=data.get("model", "")
        )


def _is_plainly_local(host: str) -> bool:
    try:
        return not is_public(str(ip_address(host)))
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
