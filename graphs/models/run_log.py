"""What runs did, and who has been told about those that failed."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from graphs.language import effects
from graphs.models.saved_graphs import GraphVersion, SavedGraph
from tomori.discord.models import OutboxItem
from tomori.servers.models import Server
from tomori.teams.models import User


class GraphRun(models.Model):
    """One event's way through a graph."""

    key = models.CharField(max_length=150, unique=True, help_text=_("The same event never runs twice."))
    server = models.ForeignKey(Server, models.CASCADE, related_name="graph_runs", db_index=False)
    version = models.ForeignKey(GraphVersion, models.CASCADE, related_name="runs")
    account_id = models.BigIntegerField(db_index=True)
    member_name = models.CharField(max_length=100)
    event = models.CharField(max_length=40)
    values = models.JSONField(default=dict)
    channel_id = models.BigIntegerField(null=True, blank=True)
    message_id = models.BigIntegerField(null=True, blank=True)
    depth = models.IntegerField(default=0, help_text=_("How many runs in a row led to this one."))
    path = models.JSONField(help_text=_("Each card that ran, the port that it left by, and its place in a loop."))
    scratch = models.JSONField(default=dict, help_text=_("The values that last for this run, while it waits."))
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    anonymous = models.BooleanField(default=False, help_text=_("Nobody is shown who used it or what they typed."))
    confidential = models.BooleanField(
        default=False, help_text=_("It used what someone wrote, which only editors see.")
    )
    reached_limit = models.BooleanField(
        default=False, help_text=_("Further actions from the same event were left out.")
    )
    in_shadow = models.BooleanField(default=False, help_text=_("Nothing more of it reaches Discord, ever."))
    own_readings = models.JSONField(default=list, help_text=_("What its cards read about its member."))
    readings = models.JSONField(default=list, help_text=_("What they read or computed that is about no member."))
    failed_at = models.DateTimeField(null=True, blank=True, help_text=_("When its latest failure became known."))

    class Meta:
        indexes = [
            models.Index(fields=["server", "-id"], name="runs_by_server"),
            models.Index(fields=["server", "failed_at"], condition=Q(failed_at__isnull=False), name="failed_runs"),
        ]

    def __str__(self) -> str:
        return f"{self.event} of {self.member_name}"


class RunEffect(models.Model):
    """What one card of a run did. For a write to Discord, the outcome is on the outbox's row."""

    run = models.ForeignKey(GraphRun, models.CASCADE, related_name="effects")
    card = models.CharField(max_length=64)
    kind = models.CharField(max_length=40)
    account_id = models.BigIntegerField(null=True, blank=True, help_text=_("Empty where it is about the run's member."))
    member_name = models.CharField(max_length=100, blank=True)
    details = models.JSONField(default=dict)
    delivery = models.ForeignKey(OutboxItem, models.SET_NULL, null=True, blank=True, related_name="+")
    skipped = models.CharField(max_length=40, blank=True, help_text=_("Why it was not done."))
    ended_chain = models.BooleanField(default=False, help_text=_("The events that it caused were too deep to run."))
    failed = models.BooleanField(default=False, help_text=_("It has been counted as a failure of its card."))

    class Meta:
        indexes = [models.Index(fields=["account_id"], condition=Q(account_id__isnull=False), name="effects_by_member")]

    def __str__(self) -> str:
        return f"{self.kind} by {self.card}"

    @classmethod
    def of(
        cls, run: GraphRun, card: str, effect: effects.Effect, delivery: OutboxItem | None, skipped: str = ""
    ) -> "RunEffect":
        return cls(run=run, card=card, kind=effect.name, details=effect.details(), delivery=delivery, skipped=skipped)


class MemberReadings(models.Model):
    """What the cards of someone else's run read about a member. It is empty if a value only named them."""

    run = models.ForeignKey(GraphRun, models.CASCADE, related_name="member_readings")
    account_id = models.BigIntegerField(db_index=True)
    readings = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "member readings"

    def __str__(self) -> str:
        return f"Readings in run {self.run_id}"


class CardCount(models.Model):
    """In how many runs of one day a card ran, and in how many it failed."""

    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="+", db_index=False)
    card = models.CharField(max_length=64)
    day = models.DateField()
    ran = models.IntegerField(default=0)
    failed = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "card", "day"], name="one_count_a_day")]

    def __str__(self) -> str:
        return f"{self.card} in graph {self.graph_id} on {self.day}"


class CommandUse(models.Model):
    """A use of a custom command that ran no graph: it was refused, or got a simple reply. Repeats share a row."""

    class Outcome(models.TextChoices):
        ANSWERED = "answered"
        BLOCKED_ROLE = "blocked_role"
        MISSING_ROLE = "missing_role"
        COOLDOWN = "cooldown"
        UNREADABLE_OPTION = "unreadable_option"

    server = models.ForeignKey(Server, models.CASCADE, related_name="command_uses", db_index=False)
    # No foreign key, since commands belong to an app above this one.
    command_id = models.BigIntegerField()
    command_name = models.CharField(max_length=100)
    graph = models.ForeignKey(SavedGraph, models.CASCADE, null=True, blank=True, related_name="+")
    account_id = models.BigIntegerField(db_index=True)
    member_name = models.CharField(max_length=100, blank=True)
    outcome = models.CharField(max_length=20, choices=Outcome)
    role_ids = models.JSONField(default=list, help_text=_("The roles that were needed, or that blocked them."))
    options = models.JSONField(default=list)
    times = models.IntegerField(default=1)
    at = models.DateTimeField(db_index=True)
    last_at = models.DateTimeField()
    anonymous = models.BooleanField(default=False, help_text=_("Nobody is shown who used it or what they typed."))
    confidential = models.BooleanField(default=False, help_text=_("The command has options, so only editors see who."))

    class Meta:
        indexes = [
            models.Index(fields=["server", "-id"], name="uses_by_server"),
            models.Index(fields=["command_id", "account_id", "at"], name="uses_by_command"),
        ]

    def __str__(self) -> str:
        return f"/{self.command_name}: {self.outcome}"


class FailuresSeen(models.Model):
    """Up to when someone has seen a server's failed runs."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    class Meta:
        verbose_name_plural = "failures seen"
        constraints = [models.UniqueConstraint(fields=["server", "user"], name="one_look_per_user")]

    def __str__(self) -> str:
        return f"{self.user} until {self.until}"


class AlertChannel(models.Model):
    """Where the bot reports a server's failed runs."""

    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="+")
    channel_id = models.BigIntegerField()
    reported_until = models.DateTimeField()
    quiet_until = models.DateTimeField(help_text=_("No report is posted before this."))
    item = models.ForeignKey(OutboxItem, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return str(self.server)
