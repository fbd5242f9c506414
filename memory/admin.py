"""Staff see that memories and notes exist, and never what they say."""

from django.contrib import admin

from memory.models import ImportMarker, Memory, MemorySettings, Persona, Profile, ServerNote
from tomori.web.admin import RecordAdmin


@admin.register(Persona)
class PersonaAdmin(RecordAdmin):
    list_display = ("name", "team", "trigger_words")
    search_fields = ["name", "team__name"]


@admin.register(Profile)
class ProfileAdmin(RecordAdmin):
    list_display = fields = ("id", "account_id", "member_id", "last_heard_at")
    list_filter = [("member", admin.EmptyFieldListFilter)]
    search_fields = ["=account_id", "member__id"]


@admin.register(Memory)
class MemoryAdmin(RecordAdmin):
    list_display = fields = ("id", "profile", "is_global", "team", "created_at")
    list_select_related = ["profile", "team"]
    list_filter = ["is_global"]
    search_fields = ["=profile__account_id", "team__name"]


@admin.register(ImportMarker)
class ImportMarkerAdmin(RecordAdmin):
    search_fields = ["=fingerprint"]


@admin.register(MemorySettings)
class MemorySettingsAdmin(RecordAdmin):
    list_display = ("server", "enabled")
    list_filter = ["enabled"]
    search_fields = ["server__name"]


@admin.register(ServerNote)
class ServerNoteAdmin(RecordAdmin):
    list_display = fields = ("id", "server", "channel_id", "written_at")
    search_fields = ["server__name"]
