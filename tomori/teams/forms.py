from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tomori.teams.models import ApiToken, FailedSignIn, Team, User

MAX_FAILED_SIGN_INS = 10
THROTTLE_WINDOW = timedelta(minutes=15)


class SignInForm(AuthenticationForm):
    """Throttled by name rather than address, which a proxy hides. One-time links still work meanwhile."""

    def clean(self) -> dict[str, Any]:
        if "username" not in self.cleaned_data:
            return self.cleaned_data
        name = self.cleaned_data["username"].lower()[:150]
        failures = FailedSignIn.objects.filter(username=name, at__gt=timezone.now() - THROTTLE_WINDOW)
        too_many = forms.ValidationError(_("Too many failed attempts. Try again in 15 minutes, or use a sign-in link."))
        if failures.count() >= MAX_FAILED_SIGN_INS:
            raise too_many
        # Counted before the slow password check, so that attempts in parallel see each other.
        FailedSignIn.objects.create(username=name)
        if failures.count() > MAX_FAILED_SIGN_INS:
            raise too_many
        cleaned = super().clean()
        if self.user_cache is not None:
            failures.delete()
        return cleaned


class NewUserForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 8 characters, and not a common password.")
        self.fields["password2"].help_text = ""


class OperatorForm(NewUserForm):
    team_name = forms.CharField(label=_("Team name"), max_length=80, initial=_("My team"))


class TeamForm(forms.ModelForm[Team]):
    class Meta:
        model = Team
        fields = ["name"]


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]
