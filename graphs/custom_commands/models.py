from django.db import models
from django.utils.translation import gettext_lazy as _

from graphs.models import SavedGraph
from tomori.discord.models import OutboxItem
from tomori.servers.models import Server
from tomori.servers.revisions import Revisioned


class Mode(models.TextChoices):
    SIMPLE = "simple"
    GRAPH = "graph"


class CustomCommand(Revisioned):
    """One of a server's own slash commands. It answers with `reply`, or with its graph once it has one."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="custom_commands", db_index=False)
    # Up to three words of 32 characters.
    name = models.CharField(max_length=98)
    description = models.CharField(max_length=100)
    enabled = models.BooleanField(default=True)
    options = models.JSONField(default=list, blank=True)
    reply = models.TextField(blank=True)
    graph = models.OneToOneField(SavedGraph, models.CASCADE, null=True, blank=True, related_name="command")
    private = models.BooleanField(default=False, help_text=_("Only the member who uses it sees the reply."))
    anonymous = models.BooleanField(default=False, help_text=_("Keeps no record of who used it or what they typed."))
    embed = models.BooleanField(default=False)
    embed_title = models.CharField(max_length=256, blank=True)
    embed_color = models.CharField(max_length=7, default="#5b4be0")
    cooldown_seconds = models.IntegerField(default=0)
    cooldown_is_shared = models.BooleanField(default=False, help_text=_("One member's use makes everyone wait."))
    allowed_roles = models.JSONField(default=list, blank=True, help_text=_("Empty means everyone."))
    blocked_roles = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["server", "name"], name="one_command_per_name")]

    def __str__(self) -> str:
        return f"/{self.name}"

    @property
    def words(self) -> list[str]:
        return self.name.split(" ")

    @property
    def mode(self) -> Mode:
        return Mode.GRAPH if self.graph_id else Mode.SIMPLE


class LastUse(models.Model):
    """What a cooldown counts from. It is removed once the cooldown is over."""

    EVERYONE = 0

    command = models.ForeignKey(CustomCommand, models.CASCADE, related_name="last_uses", db_index=False)
    account_id = models.BigIntegerField(db_index=True, help_text=_("0 where the cooldown is shared."))
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["command", "account_id"], name="one_last_use_per_member")]

    def __str__(self) -> str:
        return f"Use at {self.at}"


class Registration(models.Model):
    """What Discord was last told about a server's commands. Changes to them take turns by locking this row."""

    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="command_registration")
    definitions = models.JSONField(default=list)
    bot_stay = models.CharField(max_length=80, blank=True, help_text=_("Which bot was told, and when it had joined."))
    effect = models.ForeignKey(OutboxItem, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return str(self.server)
