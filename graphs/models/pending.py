"""Work that is due later."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from graphs.models.run_log import GraphRun
from graphs.models.saved_graphs import SavedGraph
from tomori.discord.models import OutboxItem
from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server


class Waiting(models.Model):
    """A path of a run that stopped at a Wait card."""

    run = models.ForeignKey(GraphRun, models.CASCADE, related_name="waits")
    card = models.CharField(max_length=64)
    iteration = models.JSONField(default=dict, help_text=_("Within a loop: which item it is at."))
    due_at = models.DateTimeField(db_index=True)
    held = models.BooleanField(default=False, help_text=_("After a restore, until an admin sends it."))

    class Meta:
        verbose_name = "wait"

    def __str__(self) -> str:
        return f"{self.card} until {self.due_at}"


class Backlog(models.Model):
    """Runs that one event has caused, and that wait for their server's turn."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="backlog")
    account_id = models.BigIntegerField(db_index=True)
    member_name = models.CharField(max_length=100)
    starts = models.JSONField()
    versions = models.JSONField(default=list, help_text=_("For each start, the id of the version that it runs."))
    actions_left = models.IntegerField()
    held = models.BooleanField(default=False, help_text=_("After a restore, until an admin sends it."))

    def __str__(self) -> str:
        return f"{len(self.starts)} runs for {self.member_name}"


class TimedRole(models.Model):
    server = models.ForeignKey(Server, models.CASCADE, related_name="+", db_index=False)
    account_id = models.BigIntegerField(db_index=True)
    role_id = models.BigIntegerField()
    until = models.DateTimeField(db_index=True)
    ended = models.BooleanField(default=False)
    run = models.ForeignKey(GraphRun, models.SET_NULL, null=True, blank=True, related_name="+")
    card = models.CharField(max_length=64, blank=True)
    removal = models.ForeignKey(OutboxItem, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "account_id", "role_id"], name="one_timer_per_role")]

    def __str__(self) -> str:
        return f"{self.role_id} until {self.until}"


class Schedule(models.Model):
    """The next time of the Schedule cards in a live graph that have these fields."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="+")
    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="+", db_index=False)
    cron = models.CharField(max_length=100)
    timezone = models.CharField(max_length=64, blank=True, help_text=_("Empty means the server's."))
    due_at = models.DateTimeField(db_index=True)
    due_in = models.CharField(max_length=64, help_text=_("The time zone in which that was worked out."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "cron", "timezone"], name="one_row_per_schedule")]

    def __str__(self) -> str:
        return f"{self.cron} in graph {self.graph_id}"


class HeldEvent(models.Model):
    """A message or a deletion that waits a moment, in case it is PluralKit's doing."""

    key = models.CharField(max_length=60, unique=True)
    server = models.ForeignKey(Server, models.CASCADE, related_name="+")
    account_id = models.BigIntegerField()
    message_id = models.BigIntegerField()
    event = EncryptedTextField(blank=True)
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
