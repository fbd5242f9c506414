from django.contrib import admin

from tomori.accounts.models import HostAccount, PastPrivacy, Withdrawal
from tomori.web.admin import RecordAdmin


@admin.register(HostAccount)
class HostAccountAdmin(RecordAdmin):
    list_display = fields = ("id", "name", "user", "accepts_reward_dms")
    list_filter = [("user", admin.EmptyFieldListFilter), "accepts_reward_dms"]
    search_fields = ["=id", "name", "user__username"]


@admin.register(PastPrivacy, Withdrawal)
class PrivacyMarkerAdmin(RecordAdmin):
    search_fields = ["=fingerprint"]
