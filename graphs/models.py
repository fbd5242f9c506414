from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from graphs.document.values import ValueType, from_json
from graphs.language import effects
from proxy.models import SystemMember
from tomori.discord.models import OutboxItem
from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server
from tomori.servers.revisions import Revisioned
from tomori.teams.models import User


class SavedGraph(Revisioned):
    """One of a server's graphs, or the graph of one of its commands. What it holds is in its versions."""

    class Kind(models.TextChoices):
        REWARD = "reward"
        COMMAND = "command"

    server = models.ForeignKey(Server, models.CASCADE, related_name="graphs")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=100, blank=True, help_text=_("For a command's graph, the command's name."))
    is_first = models.BooleanField(default=False, help_text=_("The graph that Level rewards opens."))
    enabled = models.BooleanField(default=True, help_text=_("A command's graph is switched with its command instead."))
    variables = models.JSONField(
        default=dict, blank=True, help_text=_("The placeholders that a command's options fill.")
    )
    version = models.IntegerField(default=0, help_text=_("The live version, or 0 before the first save."))
    highest_card_number = models.IntegerField(default=0, help_text=_("Kept so that no card id is used twice."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server"], condition=Q(is_first=True), name="one_first_graph")]

    def __str__(self) -> str:
        return f"{self.server}: {self.title}"

    @property
    def is_command(self) -> bool:
        return self.kind == self.Kind.COMMAND

    @property
    def title(self) -> str:
        return f"/{self.name}" if self.is_command else self.name or str(_("Level rewards"))


class GraphVersion(models.Model):
    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="versions")
    number = models.IntegerField()
    document = models.JSONField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    listens_to_events = models.BooleanField(default=False, help_text=_("It has a trigger other than its command."))
    readers = models.JSONField(
        default=dict, blank=True, help_text=_("By message trigger: the account of whoever set up its cards.")
    )
    rank_limits = models.JSONField(
        default=dict, blank=True, help_text=_("By card that moderates: the highest role of whoever set it up.")
    )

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


class Passage(models.Model):
    """When a member last passed each "Once per member" card of a graph."""

    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="+", db_index=False)
    account_id = models.BigIntegerField(db_index=True)
    cards = models.JSONField(default=dict, help_text=_("The time, by card id."))
    shadow_cards = models.JSONField(
        default=dict, help_text=_("The same, where shadow mode withheld the whole reward. Going live empties it.")
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "account_id"], name="one_passage_per_member")]

    def __str__(self) -> str:
        return f"{self.account_id} in graph {self.graph_id}"

    def times(self) -> dict[str, datetime]:
        return {card: datetime.fromisoformat(at) for card, at in (self.cards | self.shadow_cards).items()}


class ValueDefinition(Revisioned):
    """The name and type of a stored value. Saving a graph that sets a new one adds it."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="value_definitions", db_index=False)
    name = models.CharField(max_length=50, help_text=_("Such as member.points or server.pot."))
    type = models.CharField(max_length=20, choices=[(each.value, each.value) for each in ValueType])
    only_graph = models.ForeignKey(
        SavedGraph,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text=_("The one graph that has used it. That graph may change its type while nothing is stored."),
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "name"], name="one_value_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def value_type(self) -> ValueType:
        return ValueType(self.type)

    @property
    def is_of_members(self) -> bool:
        return self.name.startswith("member.")


class StoredValue(models.Model):
    """What one member, or the server, holds under a name."""

    THE_SERVER = 0

    definition = models.ForeignKey(ValueDefinition, models.CASCADE, related_name="stored", db_index=False)
    account_id = models.BigIntegerField(
        db_index=True, help_text=_("0 for a value of the server, and a message's id for one of a message.")
    )
    speaker = models.ForeignKey(SystemMember, models.CASCADE, null=True, blank=True, related_name="+")
    value = models.JSONField()
    number = models.FloatField(null=True, blank=True, help_text=_("What it is sorted by."))
    expires_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["definition", "account_id"], name="one_value_per_member")]
        indexes = [
            models.Index(fields=["definition", "-number", "account_id"], name="values_by_rank"),
            models.Index(fields=["expires_at"], condition=Q(expires_at__isnull=False), name="values_that_expire"),
        ]

    def __str__(self) -> str:
        return f"{self.definition} of {self.account_id or 'the server'}"

    @property
    def loaded(self) -> Any:
        return from_json(self.definition.value_type, self.value)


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
