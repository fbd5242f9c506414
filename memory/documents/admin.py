"""Staff see that documents exist, and not what they say."""

from django.contrib import admin

from memory.documents.models import Document, Passage
from tomori.web.admin import RecordAdmin


@admin.register(Document)
class DocumentAdmin(RecordAdmin):
    list_display = fields = ("title", "server", "source", "channel_id", "read_at", "error")
    list_select_related = ["server"]
    list_filter = ["source"]
    search_fields = ["title", "server__name"]


@admin.register(Passage)
class PassageAdmin(RecordAdmin):
    list_display = fields = ("id", "document", "message_id")
    list_select_related = ["document"]
    search_fields = ["document__title", "=message_id"]
