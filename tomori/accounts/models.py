from collections.abc import Iterable, Mapping
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server
from tomori.servers.revisions import Revisioned, replace_revision
from tomori.teams.models import User


class Privacy(models.IntegerChoices):
    """A higher number is stricter."""

    MINIMAL = 0, _("Minimal")
    PARTIAL = 1, _("Partial")
    FULL = 2, _("Full")


class HostAccount(Revisioned):
    """A Discord account. It has a row only once it has set something."""

    id = models.BigIntegerField(_("Discord id"), primary_key=True)
    name = models.CharField(max_length=100, blank=True)
    user = models.OneToOneField(User, models.SET_NULL, null=True, blank=True, related_name="discord_account")
    accepts_reward_dms = models.BooleanField(default=True)
    on_public_leaderboards = models.BooleanField(default=True)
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

    # Every server's configuration lists who may use PluralKit. The list may have extra accounts, but must not lack one.
    def server_ids(self) -> Iterable[int]:
        is_new = self.uses_pluralkit and not HostAccount.objects.filter(pk=self.pk, uses_pluralkit=True).exists()
        return Server.objects.values_list("pk", flat=True) if is_new else []

    @classmethod
    def replace_revision_for(cls, rows: models.QuerySet[Any], values: Mapping[str, Any]) -> None:
        if values.get("uses_pluralkit"):
            replace_revision(Server.objects.values_list("pk", flat=True))


class PastPrivacy(models.Model):
    """The level that an account had until some moment. It still covers what the account wrote before then."""

    fingerprint = models.CharField(max_length=64, db_index=True, editable=False)
    level = models.IntegerField(choices=Privacy)
    until = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "past privacy levels"

    def __str__(self) -> str:
        return f"{self.get_level_display()} until {self.until}"


class Withdrawal(models.Model):
    """When an account last became more private, had a memory forgotten, or erased its data."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Withdrawal at {self.at}"
