from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from tomori.servers.models import Server

MAX_XP_PER_MESSAGE = 100_000
MAX_COOLDOWN_SECONDS = 7 * 24 * 3600


class LevelSettings(models.Model):
    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="level_settings")
    enabled = models.BooleanField(_("Members earn XP by chatting"), default=False)
    xp_min = models.PositiveIntegerField(
        _("Least XP per message"), default=15, validators=[MaxValueValidator(MAX_XP_PER_MESSAGE)]
    )
    xp_max = models.PositiveIntegerField(
        _("Most XP per message"), default=25, validators=[MaxValueValidator(MAX_XP_PER_MESSAGE)]
    )
    cooldown_seconds = models.PositiveIntegerField(
        _("Cooldown in seconds"),
        default=60,
        validators=[MaxValueValidator(MAX_COOLDOWN_SECONDS)],
        help_text=_("A member earns XP at most once in this time."),
    )

    class Meta:
        verbose_name_plural = "level settings"

    def __str__(self) -> str:
        return str(self.server)

    def clean(self) -> None:
        if self.xp_min > self.xp_max:
            raise ValidationError({"xp_max": _("The most XP cannot be below the least.")})


class MemberXp(models.Model):
    """It stays when the member leaves. Their level follows from the XP and the server's curve."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="xp", db_index=False)
    account_id = models.BigIntegerField(db_index=True)
    xp = models.BigIntegerField(default=0)
    earned_at = models.DateTimeField(null=True, blank=True, help_text=_("When a message last earned XP."))

    class Meta:
        verbose_name = verbose_name_plural = "member XP"
        constraints = [models.UniqueConstraint(fields=["server", "account_id"], name="one_xp_row_per_member")]

    def __str__(self) -> str:
        return f"{self.account_id}: {self.xp} XP"


class PaidMessage(models.Model):
    """Marks a message that has earned XP, so that a replay of it earns none."""

    id = models.BigIntegerField(_("Discord id"), primary_key=True)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return str(self.pk)
