import copy
from typing import Any

from django.db import transaction
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.levels.curves import MAX_XP
from graphs.levels.models import LevelSettings
from graphs.levels.xp import lock_xp, set_xp, settings_of, xp_of
from tomori.api import MAX_ID, Shape, View
from tomori.servers.access import editable_server_for, server_for


class LevelSettingsShape(serializers.ModelSerializer[LevelSettings]):
    class Meta:
        model = LevelSettings
        fields = ["enabled", "xp_min", "xp_max", "cooldown_seconds"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        changed = copy.copy(self.instance)
        assert isinstance(changed, LevelSettings)
        vars(changed).update(attrs)
        changed.clean()
        return attrs


class LevelSettingsView(View):
    @extend_schema(responses=LevelSettingsShape)
    def get(self, request: Request, server_id: int) -> Response:
        return Response(LevelSettingsShape(settings_of(server_for(self.user, server_id))).data)

    @extend_schema(request=LevelSettingsShape, responses=LevelSettingsShape)
    @transaction.atomic
    def patch(self, request: Request, server_id: int) -> Response:
        settings = LevelSettingsShape(
            lock_xp(editable_server_for(self.user, server_id)), data=request.data, partial=True
        )
        settings.is_valid(raise_exception=True)
        settings.save()
        return Response(settings.data)


class Standing(Shape):
    xp = serializers.IntegerField(min_value=0, max_value=MAX_XP, required=False)
    level = serializers.IntegerField(read_only=True)


class NewStanding(Shape):
    xp = serializers.IntegerField(min_value=0, max_value=MAX_XP, required=False)
    one_short_of_level = serializers.IntegerField(min_value=1, max_value=10_000, required=False)

    def validate(self, attrs: dict[str, int]) -> dict[str, int]:
        if len(attrs) != 1:
            raise serializers.ValidationError("Give either xp or one_short_of_level.")
        return attrs


class MemberXpView(View):
    @extend_schema(responses=Standing)
    def get(self, request: Request, server_id: int, member_id: int) -> Response:
        server = server_for(self.user, server_id)
        xp = xp_of(server, member_id)
        return Response({"xp": xp, "level": settings_of(server).curve.level_at(xp)})

    @extend_schema(request=NewStanding, responses=Standing)
    def put(self, request: Request, server_id: int, member_id: int) -> Response:
        """Set a member's XP. No reward fires."""
        server = editable_server_for(self.user, server_id)
        if member_id > MAX_ID:
            raise Http404
        body = self.read(NewStanding)
        set_xp(
            server,
            member_id,
            body["xp"] if "xp" in body else settings_of(server).curve.xp_for(body["one_short_of_level"]) - 1,
        )
        server.xp.filter(account_id=member_id).update(earned_ms=0)
        return self.get(request, server_id, member_id)
