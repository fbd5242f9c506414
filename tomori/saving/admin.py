from django.contrib import admin

from tomori.admin import RecordAdmin
from tomori.saving.models import SavedValue, Submission


@admin.register(SavedValue)
class SavedValueAdmin(RecordAdmin):
    list_display = ["user", "saved_at"]
    search_fields = ["user__username"]


@admin.register(Submission)
class SubmissionAdmin(RecordAdmin):
    list_display = ["user", "status", "created_at"]
    exclude = ["location", "body"]
    search_fields = ["user__username"]
