from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from memory.models import Persona, Profile
from tomori.core.leases import Leased
from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server
from tomori.servers.revisions import Revisioned


class ChatSettings(Revisioned):
    """A server with no row, and every DM, has the defaults."""

    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="chat_settings")
    enabled = models.BooleanField(_("The bot chats in this server"), default=True)
    channel_ids = models.JSONField(default=list, blank=True, help_text=_("Empty means every channel."))
    persona = models.ForeignKey(
        Persona, models.SET_NULL, null=True, blank=True, related_name="speaks_in", verbose_name=_("persona")
    )
    cooldown_seconds = models.PositiveIntegerField(
        _("Cooldown, in seconds"), default=0, validators=[MaxValueValidator(86_400)]
    )
    daily_quota = models.PositiveIntegerField(
        _("Replies per account a day"), default=100, validators=[MinValueValidator(1), MaxValueValidator(100_000)]
    )
    reads_attachments = models.BooleanField(_("The bot reads pictures and text files"), default=True, db_default=True)

    class Meta:
        verbose_name_plural = "chat settings"

    def __str__(self) -> str:
        return str(self.server)


class ChannelPersona(Revisioned):
    """Whom the bot speaks as in one channel or category, in place of the server's persona."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="channel_personas", db_index=False)
    channel_id = models.BigIntegerField()
    persona = models.ForeignKey(
        Persona, models.CASCADE, null=True, blank=True, related_name="channels", help_text=_("Empty for the default.")
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "channel_id"], name="one_persona_per_channel")]

    def __str__(self) -> str:
        return f"Persona of channel {self.channel_id}"


class Block(models.Model):
    """An account that chat ignores. Erasing one's data leaves the fingerprint, so it does not lift the block."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="chat_blocks")
    fingerprint = models.CharField(max_length=64, editable=False)
    account_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    name = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "fingerprint"], name="one_block_per_account")]

    def __str__(self) -> str:
        return f"Block {self.pk}"


class Allowance(models.Model):
    """An account's replies on one day in one server, or in DMs. Erasing one's data does not refill it."""

    fingerprint = models.CharField(max_length=64, editable=False, help_text=_("Of the account and the server."))
    day = models.DateField()
    used = models.IntegerField(default=0)
    last_used_at = models.DateTimeField(null=True, blank=True)
    told_of_quota = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fingerprint", "day"], name="one_allowance_a_day")]

    def __str__(self) -> str:
        return f"{self.used} on {self.day}"


class Turn(Leased):
    """The bot's answer to one line. A line has one turn, however often PluralKit reposts it."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Answering")
        ANSWERED = "answered", _("Answered")
        FAILED = "failed", _("Failed")
        INTERRUPTED = "interrupted", _("Replaced by a newer message")
        DROPPED = "dropped", _("Dropped")
        REFUSED = "refused", _("Over the cooldown or quota")

    line_id = models.BigIntegerField(unique=True, help_text=_("The message that was first typed."))
    message_id = models.BigIntegerField(db_index=True, help_text=_("The message to answer."))
    message = EncryptedTextField(blank=True, help_text=_("Kept only until the turn ends."))
    server = models.ForeignKey(Server, models.CASCADE, null=True, blank=True, related_name="chat_turns")
    channel_id = models.BigIntegerField()
    account_id = models.BigIntegerField(db_index=True)
    profile = models.ForeignKey(Profile, models.CASCADE, null=True, blank=True, related_name="+")
    heard_before_at = models.DateTimeField(null=True, blank=True, help_text=_("When the speaker was last heard."))
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    place = models.BigIntegerField(help_text=_("A channel's turns run from the lowest place up."))
    interruptions = models.IntegerField(default=0)
    error = models.TextField(blank=True)
    sources = models.JSONField(
        null=True, blank=True, editable=False, help_text=_("Fingerprints of the accounts that its answer drew on.")
    )
    recalled = models.JSONField(
        null=True,
        blank=True,
        editable=False,
        help_text=_("Which memories and notes the model was given."),
    )
    read_at = models.DateTimeField(
        null=True, blank=True, help_text=_("When it read the channel. Empty if no model may read its answer.")
    )
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    queued_at = models.DateTimeField(default=timezone.now, help_text=_("It does not start before then."))

    class Meta:
        indexes = [models.Index(fields=["channel_id"], condition=Q(state__in=["queued", "running"]), name="open_turns")]
        constraints = [
            models.UniqueConstraint(fields=["channel_id"], condition=Q(state="running"), name="one_turn_per_channel")
        ]

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    def unfinished(self) -> Q:
        return Q(state__in=[self.State.QUEUED, self.State.RUNNING])


class UndoRecord(models.Model):
    """One memory or note as it was before and after a turn. It is kept for some minutes, to undo that turn."""

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="undo_records")
    row = models.CharField(max_length=60)
    account_id = models.BigIntegerField(db_index=True, help_text=_("Whose words it holds."))
    before = EncryptedTextField(blank=True)
    after = EncryptedTextField(blank=True)
    is_undone = models.BooleanField(default=False)
    confirmation_key = models.CharField(max_length=200, help_text=_("The effect that tells of the change."))
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.row
