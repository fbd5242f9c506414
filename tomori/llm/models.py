from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server
from tomori.teams.models import Team, User

NOT_NEGATIVE = MinValueValidator(0)


class EndpointSettings(models.Model):
    base_url = models.CharField(_("endpoint"), max_length=500, blank=True)
    model = models.CharField(_("model"), max_length=200, blank=True)
    key = EncryptedTextField(blank=True, editable=False)
    key_origin = models.CharField(
        max_length=500, blank=True, editable=False, help_text=_("The only origin to which the key is sent.")
    )

    class Meta:
        abstract = True


class PlatformEndpoint(EndpointSettings):
    """One row, set by the operator in the dashboard. `LLM_BASE_URL` overrides it."""

    def __str__(self) -> str:
        return self.base_url


class TeamEndpoint(EndpointSettings):
    team = models.OneToOneField(Team, models.CASCADE, related_name="endpoint")
    use_for_chat = models.BooleanField(_("Also use it for the bot's chat in Discord"), default=False)

    def __str__(self) -> str:
        return str(self.team)


class PlatformModel(models.Model):
    """A model on the platform's key, and what it costs."""

    name = models.CharField(max_length=200, unique=True, help_text=_("Exactly as the endpoint spells it."))
    allowed = models.BooleanField(default=True, help_text=_("Teams may choose it without a key of their own."))
    input_price = models.DecimalField(
        max_digits=12,
        decimal_places=4,
        default=0,
        validators=[NOT_NEGATIVE],
        help_text=_("Credits per million tokens."),
    )
    output_price = models.DecimalField(
        max_digits=12,
        decimal_places=4,
        default=0,
        validators=[NOT_NEGATIVE],
        help_text=_("Credits per million tokens."),
    )

    def __str__(self) -> str:
        return self.name


class CreditCap(models.Model):
    team = models.OneToOneField(Team, models.CASCADE, related_name="credit_cap")
    monthly_credits = models.DecimalField(
        max_digits=14, decimal_places=4, validators=[NOT_NEGATIVE], help_text=_("Per calendar month, in UTC.")
    )

    def __str__(self) -> str:
        return f"{self.team}: {self.monthly_credits}"


class Payer(models.TextChoices):
    PLATFORM = "platform", _("The platform's key")
    TEAM = "team", _("The team's own key")
    HOST = "host", _("A member's own key")


class Usage(models.Model):
    """One call to a model. It outlives the conversation that it was made for."""

    at = models.DateTimeField(auto_now_add=True)
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="usage", db_index=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    account_id = models.BigIntegerField(null=True, blank=True, db_index=True, help_text=_("Who spoke, in Discord."))
    server = models.ForeignKey(Server, models.SET_NULL, null=True, blank=True, related_name="+")
    conversation_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    feature = models.CharField(max_length=30)
    model = models.CharField(max_length=200)
    payer = models.CharField(max_length=10, choices=Payer)
    input_tokens = models.IntegerField(default=0)
    output_tokens = models.IntegerField(default=0)
    estimated = models.BooleanField(default=False, help_text=_("The endpoint did not report its token counts."))
    credits = models.DecimalField(max_digits=22, decimal_places=10, default=0)
    failed = models.BooleanField(default=False)
    deadline = models.DateTimeField(null=True, blank=True, help_text=_("Empty once the call has ended."))

    class Meta:
        verbose_name_plural = "usage"
        indexes = [
            models.Index(fields=["team", "at"], name="usage_by_team"),
            models.Index(fields=["deadline"], condition=models.Q(deadline__isnull=False), name="unfinished_calls"),
        ]

    def __str__(self) -> str:
        return f"{self.model} for {self.feature}"


class LearnedQuirks(models.Model):
    """What an endpoint refused for a model and a key, so that the next call starts from what worked."""

    base_url = models.CharField(max_length=500)
    model = models.CharField(max_length=200)
    key_fingerprint = models.CharField(max_length=64, default="", editable=False)
    quirks = models.JSONField(default=list)
    learned_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "learned quirks"
        constraints = [
            models.UniqueConstraint(fields=["base_url", "model", "key_fingerprint"], name="one_row_per_model_and_key")
        ]

    def __str__(self) -> str:
        return f"{self.model} at {self.base_url}"
