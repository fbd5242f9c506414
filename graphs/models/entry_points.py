"""The buttons, panels and addresses through which a graph is started from outside."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from graphs.models.saved_graphs import SavedGraph
from tomori.discord.models import OutboxItem
from tomori.servers.models import Server


class PostedMessage(models.Model):
    """A message with buttons or a menu. Its id is the one that graphs know it by."""

    id = models.BigIntegerField(primary_key=True)
    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="+")
    addressee = models.BigIntegerField(null=True, blank=True, db_index=True, help_text=_("Whom it was for."))
    buttons = models.JSONField(default=list)
    menu = models.JSONField(null=True, blank=True)
    is_private = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.pk)


class Panel(models.Model):
    """The message of one Panel card."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="+")
    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="+", db_index=False)
    card = models.CharField(max_length=64)
    is_in_graph = models.BooleanField(default=True)
    is_stale = models.BooleanField(default=True, db_index=True)
    channel_id = models.BigIntegerField(null=True, blank=True)
    message_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    fingerprint = models.CharField(max_length=64, blank=True)
    posted_at = models.DateTimeField(null=True, blank=True)
    item = models.ForeignKey(OutboxItem, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "card"], name="one_row_per_panel")]

    def __str__(self) -> str:
        return f"{self.card} in graph {self.graph_id}"


class Webhook(models.Model):
    """The address of one "Webhook received" card."""

    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="+", db_index=False)
    card = models.CharField(max_length=64)
    secret_hash = models.CharField(max_length=64, unique=True)
    window_began_at = models.DateTimeField(default=timezone.now)
    calls_in_window = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "card"], name="one_address_per_card")]

    def __str__(self) -> str:
        return f"{self.card} in graph {self.graph_id}"
