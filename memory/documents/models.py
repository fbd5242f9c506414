from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server

MAX_CHARACTERS = 200_000


class Document(models.Model):
    class Source(models.TextChoices):
        TEXT = "text", _("Text written here")
        MESSAGES = "messages", _("A channel's messages")
        PINS = "pins", _("A channel's pinned messages")

    server = models.ForeignKey(Server, models.CASCADE, related_name="documents")
    title = models.CharField(_("title"), max_length=100)
    source = models.CharField(_("source"), max_length=10, choices=Source, default=Source.TEXT)
    channel_id = models.BigIntegerField(
        null=True, blank=True, help_text=_("Only its readers are told. Empty for the whole server.")
    )
    text = models.TextField(_("text"), max_length=MAX_CHARACTERS, blank=True)
    link = models.URLField(_("link"), max_length=500, blank=True)
    due_at = models.DateTimeField(default=timezone.now, help_text=_("When its channel is read next."))
    read_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["title", "pk"]

    def __str__(self) -> str:
        return self.title


class Passage(models.Model):
    """The full-text index over `terms` is made in a migration, since each database has its own kind."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    text = EncryptedTextField()
    terms = models.TextField(editable=False)
    message_id = models.BigIntegerField(null=True, blank=True)
    account_id = models.BigIntegerField(null=True, blank=True, db_index=True, help_text=_("Who wrote the message."))

    def __str__(self) -> str:
        return f"Passage {self.pk}"
