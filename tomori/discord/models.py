from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tomori.core.leases import Leased
from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server

HEARTBEAT_SECONDS = 5


class OutboxItem(Leased):
    """One write to Discord, stored in the transaction that caused it."""

    class Kind(models.TextChoices):
        ADD_ROLE = "add_role"
        REMOVE_ROLE = "remove_role"
        SEND_MESSAGE = "send_message"
        SEND_DM = "send_dm"
        DELETE_MESSAGE = "delete_message"
        EDIT_MESSAGE = "edit_message"
        ADD_REACTION = "add_reaction"
        PIN_MESSAGE = "pin_message"
        UNPIN_MESSAGE = "unpin_message"
        START_THREAD = "start_thread"
        ADD_TO_THREAD = "add_to_thread"
        CLOSE_THREAD = "close_thread"
        TIME_OUT = "time_out"
        SET_NICKNAME = "set_nickname"
        SET_COMMANDS = "set_commands"

    class State(models.TextChoices):
        PENDING = "pending", _("Waiting")
        SENDING = "sending", _("Sending")
        SENT = "sent", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")
        UNKNOWN = "unknown", _("Not confirmed")
        HELD = "held", _("On hold after a restore")
        WITHHELD = "withheld", _("Withheld")

    key = models.CharField(max_length=200, unique=True, help_text=_("The same key is never stored or sent twice."))
    kind = models.CharField(max_length=20, choices=Kind)
    server = models.ForeignKey(Server, models.CASCADE, null=True, blank=True, related_name="outbox")
    account_id = models.BigIntegerField(null=True, blank=True, db_index=True, help_text=_("Whom it is about."))
    payload = models.JSONField()
    lane = models.CharField(max_length=60, help_text=_("A lane's effects go out in order; lanes run side by side."))
    confidential = models.BooleanField(default=False, help_text=_("Once settled, it loses its text and its account."))
    for_sandbox = models.BooleanField(default=False)
    asked_for = models.BooleanField(default=False, help_text=_("A person asked for it, so shadow mode lets it pass."))
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(default=timezone.now)
    first_tried_at = models.DateTimeField(null=True, blank=True)
    settled_at = models.DateTimeField(null=True, blank=True, db_index=True)
    error_code = models.IntegerField(null=True, blank=True, help_text=_("Discord's code for its refusal."))
    error = models.TextField(blank=True)
    message_id = models.BigIntegerField(
        null=True, blank=True, db_index=True, help_text=_("The message that was posted.")
    )

    class Meta:
        # Backups name tables.
        db_table = "bot_effect"
        indexes = [models.Index(fields=["lane", "id"], condition=Q(settled_at=None), name="unsettled_effects")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def unfinished(self) -> Q:
        return Q(settled_at=None)

    @property
    def must_be_withheld(self) -> bool:
        """Shadow mode's one rule. Every item is held against it just before it would be sent."""
        return bool(self.server and not self.asked_for and self.server.withholds(self.created_at))


class ProvisionalId(models.Model):
    """Our own id for a message or a thread, from before Discord gave it one. It outlasts its outbox item."""

    id = models.BigIntegerField(primary_key=True)
    server = models.ForeignKey(Server, models.CASCADE, related_name="+")
    is_thread = models.BooleanField(default=False)
    channel_id = models.BigIntegerField(null=True, blank=True)
    discord_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    item = models.ForeignKey(OutboxItem, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.pk)


class BotProcess(Leased):
    """A running bot. Its shards are free for the others once its lease has run out."""

    name = models.CharField(max_length=200, unique=True)
    is_sandbox = models.BooleanField(default=False)
    queue_seconds = models.FloatField(default=0, help_text=_("How long its oldest event from Discord has waited."))

    class Meta:
        verbose_name_plural = "bot processes"

    def __str__(self) -> str:
        return self.name


class Shard(models.Model):
    number = models.IntegerField()
    is_sandbox = models.BooleanField(default=False)
    owner = models.ForeignKey(BotProcess, models.SET_NULL, null=True, blank=True, related_name="shards")
    heard_at = models.DateTimeField(null=True, blank=True, help_text=_("Its events until then have been handled."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["is_sandbox", "number"], name="one_row_per_shard")]

    def __str__(self) -> str:
        return f"Shard {self.number}"


class BotToken(models.Model):
    """The token that the operator pasted. There is at most one row, and each new token gets a new one."""

    token = EncryptedTextField()
    application_id = models.BigIntegerField()
    application_name = models.CharField(max_length=100)
    saved_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.application_name

    @classmethod
    def in_use(cls) -> "BotToken | None":
        """DISCORD_TOKEN wins where it is set."""
        return None if settings.DISCORD_TOKEN else cls.objects.exclude(token="").last()


class BotStatus(models.Model):
    """A row for Discord and one for the sandbox, which the bot workers keep up to date for the dashboard."""

    DISCORD_ROW, SANDBOX_ROW = 1, 2

    class State(models.TextChoices):
        CONNECTING = "connecting"
        CONNECTED = "connected"
        BAD_TOKEN = "bad_token"
        MISSING_INTENTS = "missing_intents"
        UNREACHABLE = "unreachable"

    state = models.CharField(max_length=20, choices=State, default=State.CONNECTING)
    detail = models.TextField(blank=True)
    bot_id = models.BigIntegerField(null=True, blank=True)
    bot_name = models.CharField(max_length=100, blank=True)
    application_id = models.BigIntegerField(null=True, blank=True)
    is_sandbox = models.BooleanField(default=False)
    token_number = models.BigIntegerField(default=0, help_text=_("Which pasted token it is about, if any."))
    retry_requested = models.BooleanField(default=False)
    heard_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "bot status"

    def __str__(self) -> str:
        return self.state

    @classmethod
    def current(cls) -> "BotStatus":
        """Discord's, or with no token the sandbox's. What was recorded for an earlier token does not count."""
        pasted = BotToken.in_use()
        if not (pasted or settings.DISCORD_TOKEN):
            return cls.objects.filter(pk=cls.SANDBOX_ROW).first() or cls()
        rows = cls.objects.filter(pk=cls.DISCORD_ROW, is_sandbox=False, token_number=pasted.pk if pasted else 0)
        return rows.first() or cls()

    @property
    def is_running(self) -> bool:
        return bool(self.heard_at and timezone.now() - self.heard_at < timedelta(seconds=4 * HEARTBEAT_SECONDS))
