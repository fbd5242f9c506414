from django.contrib import admin

from tomori.servers.models import Channel, Role, Server, ServerMember
from tomori.web.admin import FixedKeyAdmin, RecordAdmin


@admin.register(Server)
class ServerAdmin(FixedKeyAdmin):
    list_display = ["name", "id", "team", "has_bot", "is_sandbox"]
    list_filter = ["has_bot", "is_sandbox", ("team", admin.EmptyFieldListFilter)]
    list_select_related = ["team"]
    search_fields = ["name", "=id", "team__name"]
    autocomplete_fields = ["team"]
    readonly_fields = [
        "name",
        "icon",
        "locale",
        "owner_id",
        "bot_id",
        "has_bot",
        "is_sandbox",
        "shadow_since",
        "live_since",
    ]


@admin.register(Role)
class RoleAdmin(RecordAdmin):
    list_display = ["name", "server", "position", "managed", "deleted"]
    list_filter = ["managed", "deleted"]
    search_fields = ["name", "=id", "server__name"]


@admin.register(Channel)
class ChannelAdmin(RecordAdmin):
    list_display = ["name", "server", "type", "deleted"]
    list_filter = ["type", "deleted"]
    search_fields = ["name", "=id", "server__name"]


@admin.register(ServerMember)
class ServerMemberAdmin(RecordAdmin):
    list_display = ["name", "username", "server", "joined_at", "boosting_since"]
    list_filter = ["is_bot", "pending"]
    search_fields = ["name", "username", "=account_id", "server__name"]
