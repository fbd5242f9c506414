from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tomori.installation.passphrase import set_passphrase, validate_passphrase


class PassphraseForm(forms.Form):
    passphrase = forms.CharField(
        label=_("Backup passphrase"),
        help_text=_(
            "If this machine's disk is lost, a backup and this passphrase bring everything back. Keep it somewhere "
            "else: nobody can recover it. At least 12 characters."
        ),
        validators=[validate_passphrase],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    repeated = forms.CharField(label=_("Type it again"), widget=forms.PasswordInput({"autocomplete": "new-password"}))

    def clean(self) -> dict[str, Any] | None:
        if not self.errors and self.cleaned_data["passphrase"] != self.cleaned_data["repeated"]:
            self.add_error("repeated", _("The two passphrases differ."))
        return super().clean()

    def save(self) -> None:
        set_passphrase(self.cleaned_data["passphrase"])
