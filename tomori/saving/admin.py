from django.contrib import admin

from tomori.saving.models import SavedValue, Submission
from tomori.web.admin import RecordAdmin


@admin.register(SavedValue)
class SavedValueAdmin(RecordAdmin):
    list_display = ["user", "saved_at"]
    search_fields = ["user__username"]


@admin.register(Submission)
class SubmissionAdmin(RecordAdmin):
    list_display = ["user", "status", "created_at"]
    exclude = ["location", "body"]
    search_fields = ["user__username"]
