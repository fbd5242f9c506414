from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from tomori.servers.models import Server
from tomori.teams.models import ApiToken, FailedSignIn, Membership, OneTimeLink, Team, User
from tomori.web.admin import RecordAdmin

admin.site.register(User, UserAdmin)


class MembershipForm(forms.ModelForm[Membership]):
    """Offers only the team's own servers, so a membership has to be saved before it can be granted one."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(servers := self.fields.get("editable_servers"), forms.ModelMultipleChoiceField):
            servers.queryset = Server.objects.filter(team=self.instance.team_id or 0)
        for name in {"user", "team"} & self.fields.keys() if self.instance.pk else ():
            self.fields[name].disabled = True


class MembershipFormSet(forms.BaseInlineFormSet[Membership, Team, forms.ModelForm[Membership]]):
    def clean(self) -> None:
        super().clean()
        if any(form.instance.user_id == self.instance.owner_id for form in self.deleted_forms):
            raise forms.ValidationError(_("A team needs its owner. Hand the team over first."))


class MembershipInline(admin.TabularInline[Membership, Team]):
    model, form, formset = Membership, MembershipForm, MembershipFormSet
    extra = 0
    autocomplete_fields = ["user"]


@admin.register(Team)
class TeamAdmin(admin.ModelAdmin[Team]):
    list_display = ["name", "slug", "owner", "created_at"]
    list_filter = ["created_at"]
    search_fields = ["name", "slug", "members__username", "servers__name"]
    autocomplete_fields = ["owner"]
    prepopulated_fields = {"slug": ["name"]}
    inlines = [MembershipInline]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        Membership.objects.get_or_create(team=form.instance, user=form.instance.owner)


@admin.register(Membership)
class MembershipAdmin(admin.ModelAdmin[Membership]):
    list_display = ["user", "team", "grants_any_role", "joined_at"]
    list_filter = ["grants_any_role"]
    search_fields = ["user__username", "team__name"]
    autocomplete_fields = ["user", "team"]
    form = MembershipForm

    def has_delete_permission(self, request: HttpRequest, obj: Membership | None = None) -> bool:
        """The owner's membership is deleted only with its team.

        The admin also calls this then, but from the team's pages.
        """
        is_asked_directly = request.path.startswith(reverse("admin:teams_membership_changelist"))
        if obj and obj.user_id == obj.team.owner_id and is_asked_directly:
            return False
        return super().has_delete_permission(request, obj)


@admin.register(OneTimeLink)
class OneTimeLinkAdmin(RecordAdmin):
    list_display = fields = ("purpose", "user", "team", "created_at", "expires_at", "used_at")
    list_filter = ["purpose"]
    search_fields = ["user__username", "team__name"]


@admin.register(ApiToken)
class ApiTokenAdmin(RecordAdmin):
    list_display = fields = ("name", "user", "created_at")
    list_filter = ["created_at"]
    search_fields = ["name", "user__username"]


@admin.register(FailedSignIn)
class FailedSignInAdmin(RecordAdmin):
    list_display = ["username", "at"]
    list_filter = ["at"]
    search_fields = ["username"]
