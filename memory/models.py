from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from proxy.models import SystemMember
from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server
from tomori.teams.models import Team


class Persona(models.Model):
    """A character that the bot speaks as. Where there is none, it speaks as the default persona."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="personas")
    name = models.CharField(_("name"), max_length=80)
    instructions = models.TextField(_("instructions"), max_length=4000)
    trigger_words = models.JSONField(_("trigger words"), default=list, blank=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


class Profile(models.Model):
    """One person whom the bot knows: a Discord account speaking as itself, or a member of a plural system."""

    account_id = models.BigIntegerField(null=True, blank=True, unique=True)
    member = models.OneToOneField(SystemMember, models.CASCADE, null=True, blank=True, related_name="profile")
    nickname = models.CharField(max_length=100, blank=True)
    nickname_key = models.TextField(blank=True, db_index=True, editable=False)
    pronouns = EncryptedTextField(blank=True)
    appearance = EncryptedTextField(blank=True)
    last_heard_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(account_id__isnull=True, member__isnull=False)
                | Q(account_id__isnull=False, member__isnull=True),
                name="profile_of_an_account_or_a_member",
            )
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        """The same as `Speaker.key`."""
        return str(self.member_id or self.account_id)


class Memory(models.Model):
    profile = models.ForeignKey(Profile, models.CASCADE, related_name="memories")
    text = EncryptedTextField()
    is_global = models.BooleanField(default=True, help_text=_("Otherwise only one persona knows it."))
    persona = models.ForeignKey(Persona, models.CASCADE, null=True, blank=True, related_name="+")
    team = models.ForeignKey(
        Team, models.SET_NULL, null=True, blank=True, related_name="+", help_text=_("In whose server it was written.")
    )
    line_id = models.BigIntegerField(null=True, blank=True, db_index=True, help_text=_("The message it came from."))
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "memories"

    def __str__(self) -> str:
        return f"Memory {self.pk}"


class ImportMarker(models.Model):
    """A member whose description was imported. It outlives their erasure, so that it is never imported again."""

    fingerprint = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.fingerprint


class MemorySettings(models.Model):
    """A server with no row has AI Memory on."""

    server = models.OneToOneField(Server, models.CASCADE, primary_key=True, related_name="memory_settings")
    enabled = models.BooleanField(_("AI Memory"), default=True)

    class Meta:
        verbose_name_plural = "memory settings"

    def __str__(self) -> str:
        return str(self.server)


class ServerNote(models.Model):
    """A fact about a server, never about a person."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="notes")
    text = models.CharField(_("note"), max_length=500)
    account_id = models.BigIntegerField(
        null=True, blank=True, db_index=True, help_text=_("Who told the bot. Empty if the team wrote it.")
    )
    line_id = models.BigIntegerField(null=True, blank=True, db_index=True, help_text=_("The message it came from."))
    written_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-written_at", "-pk"]

    def __str__(self) -> str:
        return self.text
