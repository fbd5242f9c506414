from uuid import uuid4

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.document.curves import MAX_LEVEL, MAX_XP
from graphs.levels.activity import DAYS_KEPT, recent_days
from graphs.levels.adjusting import adjust_xp, xp_for_level
from graphs.levels.hiding import hide_former_members, set_hidden
from graphs.levels.periods import Period
from graphs.levels.standings import hidden_page, leaderboard_page, search_page, standing_of
from graphs.levels.xp import end_cooldown, lock_xp, settings_of, xp_of
from tomori.discord.events import Member
from tomori.saving.api import MergingView
from tomori.servers.access import editable_server_for, server_for
from tomori.web.api import MAX_ID, DiscordIdField, Shape, View

PAGE_SIZE = 25
HIDDEN = "hidden"


class Standing(Shape):
    id = DiscordIdField(source="account_id")
    name = serializers.CharField(help_text="Empty for someone who is not in the server.")
    former_name = serializers.CharField(help_text="Their name when they left, if the bot saw them leave.")
    hidden = serializers.BooleanField()
    rank = serializers.IntegerField(allow_null=True)
    xp = serializers.IntegerField()
    period_xp = serializers.IntegerField(help_text="Earned in the board's week or month. Otherwise the same as xp.")
    level = serializers.IntegerField()
    xp_into_level = serializers.IntegerField()
    xp_of_level = serializers.IntegerField()


class NewStanding(Shape):
    xp = serializers.IntegerField(min_value=0, max_value=MAX_XP, required=False)
    one_short_of_level = serializers.IntegerField(min_value=1, max_value=MAX_LEVEL, required=False)
    fire_rewards = serializers.BooleanField(default=False, help_text="Run the graph for each level that is crossed.")

    def validate(self, attrs: dict[str, int]) -> dict[str, int]:
        if ("xp" in attrs) == ("one_short_of_level" in attrs):
            raise serializers.ValidationError(_("Give either xp or one_short_of_level."))
        return attrs


class MemberXpView(MergingView):
    @extend_schema(responses=Standing)
    def get(self, request: Request, server_id: int, member_id: int) -> Response:
        server = server_for(self.user, server_id)
        return Response(Standing(standing_of(server, _checked(member_id))).data)

    @extend_schema(request=NewStanding, responses=Standing)
    @transaction.atomic
    def put(self, request: Request, server_id: int, member_id: int) -> Response:
        """Set a member's XP, and end their cooldown. At a lower level they lose the reward roles above it."""
        server = editable_server_for(self.user, server_id)
        lock_xp(server)
        before = {"xp": xp_of(server, _checked(member_id))}
        body, row = (
            self.read(NewStanding, self.merged_data(before)),
            server.members.filter(account_id=member_id).first(),
        )
        xp = body["xp"] if "xp" in body else xp_for_level(settings_of(server).curve, body["one_short_of_level"]) - 1
        member = Member.from_row(row) if row else Member(member_id)
        adjust_xp(server, f"xp:{uuid4().hex}", member, lambda _old: xp, rewards=body["fire_rewards"] and bool(row))
        end_cooldown(server, member_id)
        self.record_author(before, {"xp": xp})
        return self.get(request, server_id, member_id)


class Hidden(Shape):
    hidden = serializers.BooleanField()


class HiddenView(View):
    @extend_schema(request=Hidden, responses=Standing)
    def post(self, request: Request, server_id: int, member_id: int) -> Response:
        """Keep a member off the leaderboards until they next earn XP by chatting or in voice, or show them again."""
        server = editable_server_for(self.user, server_id)
        set_hidden(server, _checked(member_id), hidden=self.read(Hidden)["hidden"])
        return Response(Standing(standing_of(server, member_id)).data)


class HiddenCount(Shape):
    members = serializers.IntegerField()


class HideFormerMembersView(View):
    @extend_schema(request=None, responses=HiddenCount)
    def post(self, request: Request, server_id: int) -> Response:
        """Hide everyone who is not in the server now."""
        return Response({"members": hide_former_members(editable_server_for(self.user, server_id))})


def _checked(member_id: int) -> int:
    if member_id > MAX_ID:
        raise Http404
    return member_id


class PageNumber(Shape):
    page = serializers.IntegerField(min_value=1, max_value=10**9, default=1)
    q = serializers.CharField(default="", allow_blank=True, max_length=100, help_text="Part of a name, or an id.")
    board = serializers.ChoiceField([*Period.values, HIDDEN], default=Period.ALL_TIME, help_text="A search ignores it.")


class LeaderboardPage(Shape):
    standings = Standing(many=True)
    has_more = serializers.BooleanField()


class LeaderboardView(View):
    @extend_schema(parameters=[PageNumber], responses=LeaderboardPage)
    def get(self, request: Request, server_id: int) -> Response:
        """25 members a page, with the most XP first."""
        server, query = server_for(self.user, server_id), PageNumber(data=request.query_params)
        query.is_valid(raise_exception=True)
        number, text, board = (query.validated_data[name] for name in ("page", "q", "board"))
        if text:
            page = search_page(server, text, number, size=PAGE_SIZE)
        elif board == HIDDEN:
            page = hidden_page(server, number, size=PAGE_SIZE)
        else:
            page = leaderboard_page(server, number, size=PAGE_SIZE, period=board)
        return Response(LeaderboardPage(page).data)


class ActivityPeriod(Shape):
    days = serializers.IntegerField(min_value=1, max_value=DAYS_KEPT, default=30)


class ActivityDay(Shape):
    day = serializers.DateField()
    xp = serializers.IntegerField()
    members = serializers.IntegerField()
    level_ups = serializers.IntegerField()


class ActivityView(View):
    @extend_schema(parameters=[ActivityPeriod], responses=ActivityDay(many=True))
    def get(self, request: Request, server_id: int) -> Response:
        """What was earned on each day (UTC), ending today."""
        server, query = server_for(self.user, server_id), ActivityPeriod(data=request.query_params)
        query.is_valid(raise_exception=True)
        return Response(ActivityDay(recent_days(server, query.validated_data["days"]), many=True).data)
