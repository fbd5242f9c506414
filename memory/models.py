from collections.abc import Iterable
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.deletion import Collector
from django.utils.translation import gettext_lazy as _

from memory.reach import DMS_ONLY, Extent, Reach
from proxy.message_kinds import name_key
from proxy.models import SystemMember
from tomori.encryption import EncryptedTextField
from tomori.servers.models import Server
from tomori.servers.revisions import Revisioned
from tomori.teams.models import Team


class Persona(Revisioned):
    """A character that the bot speaks as. Where there is none, it speaks as the default persona."""

    server_lookup = "team__servers"

    team = models.ForeignKey(Team, models.CASCADE, related_name="personas")
    name = models.CharField(_("name"), max_length=80)
    instructions = models.TextField(_("instructions"), max_length=4000)
    trigger_words = models.JSONField(_("trigger words"), default=list, blank=True)
    answers_to_name = models.BooleanField(_("Answers to its name"), default=True, db_default=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def answers_to(self) -> list[str]:
        name = name_key(self.name) if self.answers_to_name else ""
        return [*([self.name, name] if name else []), *self.trigger_words]

    def server_ids(self) -> Iterable[int]:
        """Includes the servers of the persona's previous team, if it is being moved."""
        teams = Q(team=self.team_id) | Q(team__personas=self.pk or 0)
        return Server.objects.filter(teams).values_list("pk", flat=True)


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


def keep_for_owner(collector: Collector, field: "models.Field[Any, Any]", memories: Any, using: str) -> None:
    """An `on_delete` for a persona. A team must not destroy members' memories, so those stay in their owners' DMs."""
    changes = {field.name: None, "extent": Extent.DMS, "server_id": None, "channel_id": None}
    for each in field.model._meta.fields:
        if each.name in changes:
            collector.add_field_update(each, changes[each.name], memories)


class Memory(models.Model):
    profile = models.ForeignKey(Profile, models.CASCADE, related_name="memories")
    text = EncryptedTextField()
    is_global = models.BooleanField(default=True, help_text=_("Otherwise only one persona knows it."))
    persona = models.ForeignKey(Persona, keep_for_owner, null=True, blank=True, related_name="+")
    team = models.ForeignKey(
        Team, models.SET_NULL, null=True, blank=True, related_name="+", help_text=_("In whose server it was written.")
    )
    extent = models.CharField(max_length=10, choices=Extent, default=Extent.DMS)
    server_id = models.BigIntegerField(null=True, blank=True)
    channel_id = models.BigIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "memories"

    def __str__(self) -> str:
        return f"Memory {self.pk}"

    @property
    def reach(self) -> Reach:
        return Reach(self.extent, self.server_id, self.channel_id)

    @reach.setter
    def reach(self, reach: Reach) -> None:
        self.extent, self.server_id, self.channel_id = reach.extent, reach.server_id, reach.channel_id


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
    """A fact about a server, never about a person.

    Somebody else's correction is a row of its own, so that each text has one writer, who can export and erase it.
    """

    server = models.ForeignKey(Server, models.CASCADE, related_name="notes")
    text = models.CharField(_("note"), max_length=500)
    account_id = models.BigIntegerField(
        null=True, blank=True, db_index=True, help_text=_("Who told the bot. Empty if the team wrote it.")
    )
    member = models.ForeignKey(SystemMember, models.CASCADE, null=True, blank=True, related_name="+")
    corrects = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")
    channel_id = models.BigIntegerField(null=True, blank=True, help_text=_("Empty if it holds for the whole server."))
    place_is_unknown = models.BooleanField(default=False, help_text=_("Such a note is used nowhere."))
    written_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-written_at", "-pk"]

    def __str__(self) -> str:
        return f"Note {self.pk}"

    @property
    def reach(self) -> Reach:
        if self.place_is_unknown:
            return DMS_ONLY
        return Reach.around(Extent.CHANNEL if self.channel_id else Extent.SERVER, self.server_id, self.channel_id)

    @property
    def first_id(self) -> int:
        """The same for a note and all its corrections."""
        return self.corrects_id or self.pk

    def replaces(self, other: "ServerNote") -> bool:
        """Whether this note is read in place of the other one, everywhere that the other one is used."""
        return self.first_id == other.first_id and self.pk > other.pk and self.reach.covers(other.reach)
