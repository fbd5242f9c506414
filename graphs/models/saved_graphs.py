"""A server's graphs and their versions."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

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
