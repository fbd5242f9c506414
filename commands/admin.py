from django.contrib import admin

from commands.models import Agent, McpServer, Skill, SkillCommand
from tomori.web.admin import RecordAdmin


@admin.register(Agent)
class AgentAdmin(RecordAdmin):
    list_display = ["name", "team", "is_first"]
    list_filter = ["is_first"]
    search_fields = ["name", "team__name", "team__slug"]


@admin.register(Skill)
class SkillAdmin(RecordAdmin):
    list_display = ["name", "team", "description"]
    list_filter = ["team"]
    search_fields = ["name", "description", "team__name", "team__slug"]


@admin.register(McpServer)
class McpServerAdmin(RecordAdmin):
    list_display = fields = ("__str__", "skill")
    list_select_related = ["skill"]
    search_fields = ["skill__name", "skill__team__name"]


@admin.register(SkillCommand)
class SkillCommandAdmin(RecordAdmin):
    list_display = ["__str__", "skill", "description"]
    list_filter = ["skill__team"]
    search_fields = ["name", "description", "skill__name"]
