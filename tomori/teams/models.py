from functools import cached_property
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    @property
    def name(self) -> str:
        return self.first_name or self.username

    @cached_property
    def has_staff_defaults(self) -> bool:
        """Staff to whom the operator has given no particular permissions."""
        return self.is_active and self.is_staff and not self.get_all_permissions()

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        # Whoever may change users or groups could make themselves the operator.
        is_for_operator = perm.startswith("auth.") or perm in {
            f"teams.{verb}_user" for verb in ("add", "change", "delete")
        }
        return super().has_perm(perm, obj) or (self.has_staff_defaults and not is_for_operator)

    def has_module_perms(self, app_label: str) -> bool:
        return super().has_module_perms(app_label) or self.has_staff_defaults


class Team(models.Model):
    name = models.CharField(_("name"), max_length=80)
    slug = models.SlugField(unique=True, max_length=80)
    owner = models.ForeignKey(User, models.PROTECT, related_name="owned_teams")
    members = models.ManyToManyField(User, through="Membership", related_name="teams")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    editable_servers = models.ManyToManyField(
        "servers.Server", blank=True, related_name="editors", help_text=_("The owner may edit every server.")
    )
    grants_any_role = models.BooleanField(
        default=False, help_text=_("May hand out roles in graphs without being able to give them in Discord.")
    )
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"


class OneTimeLink(models.Model):
    class Purpose(models.TextChoices):
        OPERATOR = "operator"
        SIGN_IN = "sign_in"
        INVITATION = "invitation"
        DISCORD = "discord"

    purpose = models.CharField(max_length=20, choices=Purpose)
    secret_hash = models.CharField(max_length=64, unique=True, editable=False)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    team = models.ForeignKey(Team, models.CASCADE, null=True, blank=True, related_name="invitations")
    account = models.ForeignKey("accounts.HostAccount", models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.purpose} link {self.pk}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("name"), max_length=80)
    secret_hash = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class FailedSignIn(models.Model):
    username = models.CharField(max_length=150, db_index=True)
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.username
