from django.db import models
from django.utils.translation import gettext_lazy as _

from tomori.teams.models import User


class HostAccount(models.Model):
    """A Discord account. It has a row only once it has set something."""

    id = models.BigIntegerField(_("Discord id"), primary_key=True)
    name = models.CharField(max_length=100, blank=True)
    user = models.OneToOneField(User, models.SET_NULL, null=True, blank=True, related_name="discord_account")
    accepts_reward_dms = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.name or str(self.pk)
