from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import gettext_lazy as _

from tomori.servers.revisions import Revisioned, new_revision
from tomori.servers.timezones import validate_timezone
from tomori.teams.models import Team


class Server(Revisioned):
    server_lookup = "pk"

    id = models.BigIntegerField(_("Discord id"), primary_key=True)
    name = models.CharField(max_length=100, blank=True)
    icon = models.CharField(max_length=64, blank=True)
    locale = models.CharField(max_length=10, default="en-US")
    timezone = models.CharField(
        max_length=64, default="UTC", validators=[validate_timezone], help_text=_("For schedules and dates.")
    )
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="servers")
    owner_id = models.BigIntegerField(null=True, blank=True, help_text=_("The Discord account that owns the server."))
    bot_id = models.BigIntegerField(null=True, blank=True, help_text=_("Empty until the bot has seen the server."))
    has_bot = models.BooleanField(default=False, help_text=_("Whether the bot is in the server now."))
    is_sandbox = models.BooleanField(default=False)
    shadow_since = models.DateTimeField(null=True, blank=True, help_text=_("Set while it is in shadow mode."))
    live_since = models.DateTimeField(null=True, blank=True, help_text=_("When shadow mode last ended."))
    revision = models.BigIntegerField(default=new_revision, editable=False)
    mirror_revision = models.BigIntegerField(default=new_revision, editable=False)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name or str(self.pk)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def withholds(self, caused_at: datetime) -> bool:
        """In shadow mode everything, and afterwards whatever is left from before it ended."""
        return bool(self.shadow_since or (self.live_since and caused_at < self.live_since))

    def save(self, *args: Any, **options: Any) -> None:
        # Saving must not restore the old revisions that this instance was loaded with.
        self.revision, self.mirror_revision = new_revision(), new_revision()
        super().save(*args, **options)


class Role(Revisioned):
    """A deleted role keeps its row, so that the cards which use it can name it."""

    revision_field = "mirror_revision"

    id = models.BigIntegerField(_("Discord id"), primary_key=True)
    server = models.ForeignKey(Server, models.CASCADE, related_name="roles")
    name = models.CharField(max_length=100)
    position = models.IntegerField(default=0)
    color = models.IntegerField(default=0)
    permissions = models.BigIntegerField(default=0)
    managed = models.BooleanField(default=False)
    mentionable = models.BooleanField(default=False)
    bot_id = models.BigIntegerField(null=True, blank=True, help_text=_("The bot whose own role this is."))
    deleted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Channel(Revisioned):
    """A channel, category or thread."""

    revision_field = "mirror_revision"

    id = models.BigIntegerField(_("Discord id"), primary_key=True)
    server = models.ForeignKey(Server, models.CASCADE, related_name="channels")
    name = models.CharField(max_length=100)
    type = models.IntegerField(default=0, help_text=_("Discord's number for the kind of channel."))
    position = models.IntegerField(default=0)
    parent_id = models.BigIntegerField(null=True, blank=True, help_text=_("Its category, or a thread's channel."))
    overwrites = models.JSONField(default=dict, help_text=_("For a role or member id: what is allowed and denied."))
    hidden = models.BooleanField(default=False, help_text=_("Discord keeps its name and permissions from the bot."))
    archived = models.BooleanField(default=False, help_text=_("A thread that Discord no longer lists as active."))
    locked = models.BooleanField(default=False, help_text=_("A thread in which only moderators can write."))
    deleted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"#{self.name}"


class ServerMember(models.Model):
    """An account that is in the server now. The row goes when they leave."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="members", db_index=False)
    account_id = models.BigIntegerField(db_index=True)
    username = models.CharField(max_length=100)
    name = models.CharField(max_length=100, help_text=_("As shown in this server."))
    avatar = models.CharField(max_length=40, blank=True, default="")
    is_bot = models.BooleanField(default=False)
    role_ids = models.JSONField(default=list)
    joined_at = models.DateTimeField(null=True, blank=True)
    boosting_since = models.DateTimeField(null=True, blank=True)
    pending = models.BooleanField(default=False, help_text=_("Has not finished membership screening."))
    mirrored_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "account_id"], name="one_row_per_member")]

    def __str__(self) -> str:
        return self.name
