from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from commands.models import MAX_NAME, Agent
from graphs.models import SavedGraph
from tomori.core.leases import Leased
from tomori.teams.models import Team, User


class Switches(models.Model):
    """What the assistant may read when this person asks.

    Each person has their own switches, which affect nobody else.
    """

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    other_servers = models.BooleanField(default=True)
    server_notes = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "switches"

    def __str__(self) -> str:
        return str(self.user)


class Conversation(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="conversations")
    agent = models.ForeignKey(
        Agent, models.SET_NULL, null=True, blank=True, related_name="+", help_text=_("Empty for the team's first.")
    )
    title = models.CharField(max_length=80, blank=True, help_text=_("The start of its first question."))
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title or f"Conversation {self.pk}"


class ChangeCounter(models.Model):
    """Numbers what is sent to a team's pages about its conversations."""

    team = models.OneToOneField(Team, models.CASCADE, primary_key=True, related_name="+")
    sequence = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.team}: {self.sequence}"


class Message(models.Model):
    class Kind(models.TextChoices):
        QUESTION = "question"
        # What the asker added during a run.
        STEERING = "steering"
        ANSWER = "answer"
        # An answer whose proposal was refused.
        ATTEMPT = "attempt"
        FAILURE = "failure"

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages")
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    question = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="answers")
    text = models.TextField(blank=True)
    reasoning = models.TextField(blank=True)
    as_written = models.TextField(blank=True, help_text=_("The answer as the model wrote it, for its own history."))
    page = models.CharField(max_length=30, blank=True, default="", help_text=_("Another page that it suggests."))
    page_path = models.CharField(max_length=200, blank=True, default="")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class Proposal(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        REFUSED = "refused"
        APPLIED = "applied"
        DISCARDED = "discarded"
        SUPERSEDED = "superseded"

    message = models.OneToOneField(Message, models.CASCADE, related_name="proposal")
    # The conversation still shows who applied a proposal after its command is deleted.
    graph = models.ForeignKey(SavedGraph, models.SET_NULL, null=True, blank=True, related_name="+")
    operations = models.JSONField(default=list, blank=True)
    whole_graph = models.JSONField(null=True, blank=True, help_text=_("A rebuild has this in place of operations."))
    card_types = models.JSONField(
        default=dict, blank=True, help_text=_("The type of each card that it was made against.")
    )
    problems = models.JSONField(default=list, blank=True)
    warnings = models.JSONField(default=list, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    closed_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Proposal {self.pk}"

    @property
    def rebuild(self) -> bool:
        return self.whole_graph is not None


class Run(Leased):
    """The work on one question. While it is active, it is the team's lock."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="runs")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="runs")
    question = models.OneToOneField(Message, models.CASCADE, related_name="run")
    asker = models.ForeignKey(User, models.CASCADE, related_name="+")
    graph = models.ForeignKey(SavedGraph, models.CASCADE, related_name="+")
    screen = models.JSONField(help_text=_("The graph that the asker had on screen."))
    command = models.CharField(max_length=MAX_NAME, blank=True, help_text=_("The tool that its first step calls."))
    subject = models.TextField(blank=True)
    language = models.CharField(max_length=10)
    active = models.BooleanField(default=True)
    reasoning = models.TextField(blank=True, help_text=_("What the model is thinking right now."))
    notice = models.TextField(blank=True, default="", help_text=_("Why it is waiting to ask the model again."))
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team"], condition=Q(active=True), name="one_run_per_team")]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def unfinished(self) -> Q:
        return Q(active=True)


class Steering(models.Model):
    """Text that a run has not read yet. If the run ends first, it goes back to the asker's composer."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="steering")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "steering"

    def __str__(self) -> str:
        return f"Steering {self.pk}"


class Step(models.Model):
    class Kind(models.TextChoices):
        MODEL = "model"
        TOOL = "tool"

    class State(models.TextChoices):
        # For a person to allow it.
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=200, help_text=_("The model or the tool."))
    state = models.CharField(max_length=10, choices=State, default=State.DONE)
    after = models.ForeignKey(
        Message, models.CASCADE, null=True, blank=True, related_name="steps", help_text=_("Where a tool's step shows.")
    )
    arguments = models.TextField(blank=True)
    result = models.TextField(blank=True)
    instructions = models.TextField(blank=True)
    host = models.CharField(max_length=255, blank=True, default="", help_text=_("The MCP server that it calls."))
    decided_by = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="+", help_text=_("Who allowed or declined it.")
    )
    forced = models.BooleanField(default=False, help_text=_("The asker typed its command."))
    private = models.BooleanField(default=False, help_text=_("Only the asker may see its input and result."))
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} step {self.pk}"


class StepSubject(models.Model):
    """A Discord account that a step's result is about.

    The row is kept as long as the answer written from that result.
    """

    # Deleting the command or the asker deletes the run and its steps, but not the answer.
    step = models.ForeignKey(Step, models.SET_NULL, null=True, blank=True, related_name="subjects")
    question = models.ForeignKey(Message, models.CASCADE, related_name="subjects")
    account_id = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"{self.account_id} in question {self.question_id}"
