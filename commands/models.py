from urllib.parse import parse_qsl, urlsplit

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from tomori.encryption import EncryptedTextField
from tomori.teams.models import Team

MAX_NAME = 64
MAX_DESCRIPTION = 1024
SHORTEST_SECRET_IN_URL = 16


class Skill(models.Model):
    """A team's own skill: text for the model to read, or the tools of an MCP server."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="skills")
    name = models.CharField(max_length=MAX_NAME)
    description = models.CharField(max_length=MAX_DESCRIPTION)
    instructions = models.TextField(blank=True, help_text=_("Handed over with each of its commands."))
    extras = models.JSONField(
        default=dict, blank=True, help_text=_("The other keys of an imported file, kept for its export.")
    )

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_skill_per_name")]

    def __str__(self) -> str:
        return self.name


class McpServer(models.Model):
    """Its address is encrypted too, since many hold a secret. It never changes, so the token goes nowhere else."""

    skill = models.OneToOneField(Skill, models.CASCADE, primary_key=True, related_name="mcp_server")
    url = EncryptedTextField(editable=False)
    header = models.CharField(max_length=64, default="Authorization")
    token = EncryptedTextField(blank=True, editable=False)

    class Meta:
        verbose_name = "MCP server"

    def __str__(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def secrets(self) -> list[str]:
        parts = urlsplit(self.url)
        in_url = [*parts.path.split("/"), *(value for _name, value in parse_qsl(parts.query))]
        return [self.token, self.url, *(part for part in in_url if len(part) >= SHORTEST_SECRET_IN_URL)]


class SkillCommand(models.Model):
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="commands")
    name = models.CharField(max_length=MAX_NAME)
    description = models.CharField(max_length=MAX_DESCRIPTION)
    instructions = models.TextField(blank=True)
    mcp_tool = models.JSONField(null=True, blank=True, help_text=_("The tool as its MCP server last listed it."))
    runs_unasked = models.BooleanField(default=False, db_default=False, help_text=_("The owner has allowed this tool."))

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["skill", "name"], name="one_command_per_name_in_a_skill")]

    def __str__(self) -> str:
        return f"/{self.name}"


class Agent(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="agents")
    name = models.CharField(max_length=80)
    instructions = models.TextField(blank=True)
    builtin_skills = models.JSONField(default=list, blank=True, help_text=_("The keys of its built-in skills."))
    skills = models.ManyToManyField(Skill, blank=True, related_name="agents")
    is_first = models.BooleanField(default=False, help_text=_("The graph assistant, which every team has."))

    class Meta:
        ordering = ["-is_first", "name", "pk"]
        constraints = [models.UniqueConstraint(fields=["team"], condition=Q(is_first=True), name="one_first_agent")]

    def __str__(self) -> str:
        return self.name
