from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest

from tomori.admin import RecordAdmin
from tomori.teams.models import ApiToken, FailedSignIn, Membership, OneTimeLink, Team, User

admin.site.register(User, UserAdmin)


class MembershipInline(admin.TabularInline[Membership, Team]):
    model = Membership
    extra = 0
    autocomplete_fields = ["user", "editable_servers"]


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
    autocomplete_fields = ["user", "team", "editable_servers"]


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
