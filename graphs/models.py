from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from tomori.discord.models import Effect
from tomori.servers.models import Server
from tomori.teams.models import User


class SavedGraph(models.Model):
    """A server's reward graph, or the graph of one of its commands. What it holds is in its versions."""

    class Kind(models.TextChoices):
        REWARD = "reward"
        COMMAND = "command"

    server = models.ForeignKey(Server, models.CASCADE, related_name="graphs")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=100, blank=True, help_text=_("A command's name."))
    variables = models.JSONField(
        default=dict, blank=True, help_text=_("The placeholders that a command's options fill.")
    )
    version = models.IntegerField(default=0, help_text=_("The live version, or 0 before the first save."))
    highest_card_number = models.IntegerField(default=0, help_text=_("Kept so that no card id is used twice."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server"], condition=Q(kind="reward"), name="one_reward_graph")]

    def __str__(self) -> str:
        return f"{self.server}: {self.name or self.kind}"


class GraphVersion(models.Model):
    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="versions")
    number = models.IntegerField()
    document = models.JSONField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"{self.graph} v{self.number}"


class GraphRun(models.Model):
    """One event's way through a graph."""

    key = models.CharField(max_length=150, unique=True, help_text=_("The same event never runs twice."))
    server = models.ForeignKey(Server, models.CASCADE, related_name="graph_runs", db_index=False)
    version = models.ForeignKey(GraphVersion, models.CASCADE, related_name="runs")
    account_id = models.BigIntegerField(db_index=True)
    member_name = models.CharField(max_length=100)
    event = models.CharField(max_length=40)
    values = models.JSONField(default=dict)
    path = models.JSONField(help_text=_("Each card that ran, and the port that it left by."))
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["server", "-id"], name="runs_by_server")]

    def __str__(self) -> str:
        return f"{self.event} of {self.member_name}"


class RunEffect(models.Model):
    """What one card of a run did. For a write to Discord, the outcome is on the outbox's row."""

    run = models.ForeignKey(GraphRun, models.CASCADE, related_name="effects")
    card = models.CharField(max_length=64)
    kind = models.CharField(max_length=40)
    details = models.JSONField(default=dict)
    delivery = models.ForeignKey(Effect, models.SET_NULL, null=True, blank=True, related_name="+")
    skipped = models.CharField(max_length=40, blank=True, help_text=_("Why it was not done."))

    def __str__(self) -> str:
        return f"{self.kind} by {self.card}"
