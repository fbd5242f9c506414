from django.db import models
from django.utils.translation import gettext_lazy as _

from tomori.encryption import EncryptedTextField
from tomori.teams.models import User


class Privacy(models.IntegerChoices):
    """A higher number is stricter."""

    MINIMAL = 0, _("Minimal")
    PARTIAL = 1, _("Partial")
    FULL = 2, _("Full")


class HostAccount(models.Model):
    """A Discord account. It has a row only once it has set something."""

    id = models.BigIntegerField(_("Discord id"), primary_key=True)
    name = models.CharField(max_length=100, blank=True)
    user = models.OneToOneField(User, models.SET_NULL, null=True, blank=True, related_name="discord_account")
    accepts_reward_dms = models.BooleanField(default=True)
    uses_pluralkit = models.BooleanField(default=False)
    privacy = models.IntegerField(choices=Privacy, default=Privacy.MINIMAL)
    shares_memories = models.BooleanField(
        default=False, help_text=_("Its memories may go to any team's endpoint, and on other people's keys.")
    )
    key = EncryptedTextField(blank=True, editable=False)
    key_origin = models.CharField(
        max_length=500, blank=True, editable=False, help_text=_("The only origin to which the key is sent.")
    )

    def __str__(self) -> str:
        return self.name or str(self.pk)
