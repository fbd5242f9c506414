from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from assistant.models import ChangeCounter, Conversation, Message, Proposal, Run, Steering, Step, StepSubject, Switches
from assistant.runs import fail
from tomori.web.admin import RecordAdmin


@admin.register(Conversation)
class ConversationAdmin(RecordAdmin):
    list_display = ["__str__", "team", "created_at"]
    list_filter = ["created_at"]
    search_fields = ["title", "team__name", "team__slug"]


@admin.register(Message)
class MessageAdmin(RecordAdmin):
    list_display = ["__str__", "conversation", "author", "created_at"]
    list_filter = ["kind", "created_at"]
    list_select_related = ["conversation", "author"]
    search_fields = ["text", "conversation__team__name", "author__username"]


@admin.register(Proposal)
class ProposalAdmin(RecordAdmin):
    list_display = ["__str__", "graph", "state", "closed_by"]
    list_filter = ["state"]
    list_select_related = ["graph__server", "closed_by"]
    search_fields = ["graph__server__name", "message__conversation__team__name"]


@admin.register(Run)
class RunAdmin(RecordAdmin):
    list_display = ["__str__", "team", "asker", "active", "lease_until", "created_at"]
    list_filter = ["active", "created_at"]
    search_fields = ["team__name", "team__slug", "asker__username"]
    actions = ["free_team"]

    @admin.action(description=_("Stop these runs and free their teams"), permissions=["delete"])
    def free_team(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        for run in runs:
            fail(run, _("Staff stopped this run. Your question is kept: ask again."))
        self.message_user(request, _("Their teams are free."))


@admin.register(Step)
class StepAdmin(RecordAdmin):
    list_display = ["__str__", "run", "name", "state", "at"]
    list_filter = ["kind", "state", "at"]
    search_fields = ["name", "run__team__name"]
    # These fields may hold members' messages, or text that only the asker may see.
    exclude = ["arguments", "result"]


@admin.register(StepSubject)
class StepSubjectAdmin(RecordAdmin):
    list_display = ["account_id", "step"]
    list_filter = ["step__at"]
    search_fields = ["=account_id"]


@admin.register(Steering)
class SteeringAdmin(RecordAdmin):
    list_display = ["__str__", "run"]
    list_filter = ["run__active"]
    search_fields = ["run__team__name", "run__asker__username"]


@admin.register(Switches)
class SwitchesAdmin(RecordAdmin):
    list_display = ["user", "other_servers", "server_notes"]
    list_filter = ["other_servers", "server_notes"]
    search_fields = ["user__username"]


@admin.register(ChangeCounter)
class ChangeCounterAdmin(RecordAdmin):
    list_display = ["team", "sequence"]
    list_filter = ["team"]
    search_fields = ["team__name"]
