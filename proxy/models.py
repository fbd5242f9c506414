from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tomori.accounts.models import HostAccount
from tomori.core.leases import Leased
from tomori.encryption import EncryptedTextField


class System(models.Model):
    """What PluralKit showed in public when one of its members last spoke."""

    id = models.UUIDField(primary_key=True)
    accounts = models.ManyToManyField(HostAccount, related_name="systems")
    name = models.CharField(max_length=100, blank=True)
    name_key = models.TextField(blank=True, db_index=True, editable=False)
    tag = models.CharField(max_length=100, blank=True)
    description = EncryptedTextField(blank=True)

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def shown_name(self) -> str:
        return self.name or self.tag or "a plural system"


class SystemMember(models.Model):
    id = models.UUIDField(primary_key=True)
    system = models.ForeignKey(System, models.CASCADE, related_name="members")
    name = models.CharField(max_length=100)
    display_name = models.CharField(max_length=100, blank=True)
    name_key = models.TextField(db_index=True, editable=False)
    display_name_key = models.TextField(blank=True, db_index=True, editable=False)

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def shown_name(self) -> str:
        return self.display_name or self.name


class Hold(models.Model):
    """A message from an opted-in account, which PluralKit may be about to repost."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RELEASED = "released"
        PROXIED = "proxied"
        DELETED = "deleted"
        COMMAND = "command"

    id = models.BigIntegerField(_("message id"), primary_key=True)
    channel_id = models.BigIntegerField()
    account = models.ForeignKey(HostAccount, models.CASCADE, related_name="holds")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    message = EncryptedTextField(blank=True, help_text=_("Kept only while it waits."))
    replies_to_account = models.BigIntegerField(null=True, blank=True, help_text=_("Set only where that is a bot."))
    due_at = models.DateTimeField(default=timezone.now)
    written_at = models.DateTimeField(default=timezone.now, db_index=True, help_text=_("Posted, or last edited."))

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(state="waiting"), name="waiting_holds")]

    def __str__(self) -> str:
        return str(self.pk)


class Lookup(Leased):
    """A pending request to PluralKit about a webhook's message or a deleted original. It is deleted once answered."""

    id = models.BigIntegerField(_("message id"), primary_key=True)
    server_id = models.BigIntegerField()
    channel_id = models.BigIntegerField(db_index=True)
    message = EncryptedTextField(blank=True, help_text=_("Empty for a deleted original."))
    due_at = models.DateTimeField(default=timezone.now)
    give_up_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.pk)


class Repost(models.Model):
    """Who said a webhook's message. PluralKit forgets this soon after a deletion, so it is stored on arrival."""

    id = models.BigIntegerField(_("message id"), primary_key=True)
    line_id = models.BigIntegerField(help_text=_("The message that was first typed, however often it was reposted."))
    channel_id = models.BigIntegerField()
    account = models.ForeignKey(HostAccount, models.CASCADE, related_name="reposts")
    member = models.ForeignKey(
        SystemMember, models.CASCADE, null=True, blank=True, help_text=_("Empty if PluralKit had deleted them.")
    )
    text_fingerprint = models.CharField(max_length=64, editable=False)
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return str(self.pk)
