from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.cards.messages import SendMessage
from graphs.document.fields import BadValue
from graphs.document.problems import blocking
from graphs.document.scope import Scope
from graphs.levels.explaining import explain_earning
from graphs.levels.models import LevelSettings
from graphs.levels.settings_shape import LevelSettingsShape
from graphs.levels.shadow.switching import set_shadow
from graphs.levels.xp import lock_xp, settings_of
from tomori.saving.api import MergingView
from tomori.servers.access import editable_server_for, server_for
from tomori.servers.configuration import configuration_of
from tomori.servers.snapshot import snapshot_of
from tomori.web.api import DiscordIdField, Shape, View

PLOTTED_LEVELS = 100
ANNOUNCING = {"announce", "announce_channel"}


class LevelsShape(LevelSettingsShape):
    """An imported file is checked without `shadow`, so that it can never take a server live."""

    shadow = serializers.BooleanField(
        required=False, help_text="Starting it turns levels on. Ending it syncs no roles."
    )

    def to_representation(self, instance: LevelSettings) -> dict[str, Any]:
        in_shadow = configuration_of(instance.pk).server.shadow_since is not None
        return super().to_representation(instance) | {"shadow": in_shadow}


class LevelSettingsView(MergingView):
    set_fields = ("no_xp_roles", "no_xp_channels", "secret_roles")

    @extend_schema(responses=LevelsShape)
    def get(self, request: Request, server_id: int) -> Response:
        return Response(LevelsShape(settings_of(server_for(self.user, server_id))).data)

    @extend_schema(request=LevelsShape, responses=LevelsShape)
    @transaction.atomic
    def patch(self, request: Request, server_id: int) -> Response:
        stored = lock_xp(editable_server_for(self.user, server_id))
        before = LevelsShape(stored).data
        shape = LevelsShape(stored, data=self.merged_data(before), partial=True)
        shape.is_valid(raise_exception=True)
        if (shadow := shape.validated_data.pop("shadow", before["shadow"])) != before["shadow"]:
            set_shadow(stored.server, on=shadow, by=self.user)
            shape.instance = settings_of(stored.server)
        saved = shape.save()
        if saved.announce == LevelSettings.Announce.CHANNEL and shape.validated_data.keys() & ANNOUNCING:
            _check_channel(saved)
        self.record_author(before, shape.data)
        return Response(shape.data)


def _check_channel(settings: LevelSettings) -> None:
    """By the rules of a Send message card, so that it is one of this server's and the bot can write there."""
    scope, field = Scope(snapshot_of(settings.server), "reward"), SendMessage.channel
    try:
        problems = blocking(field.check(int(field.clean(settings.announce_channel, scope)), scope))
    except BadValue as error:
        raise serializers.ValidationError({"announce_channel": [str(error)]}) from error
    if problems:
        raise serializers.ValidationError({"announce_channel": [problems[0].message]})


class CurvePlot(Shape):
    totals = serializers.ListField(child=serializers.IntegerField(), help_text="The XP for levels 0 to 100.")


class CurveView(View):
    @extend_schema(request=LevelSettingsShape, responses=CurvePlot)
    def post(self, request: Request, server_id: int) -> Response:
        """The curve that these settings would give. Nothing is saved."""
        settings = settings_of(server_for(self.user, server_id))
        shape = LevelSettingsShape(settings, data=request.data, partial=True)
        shape.is_valid(raise_exception=True)
        vars(settings).update(shape.validated_data)
        return Response({"totals": list(settings.curve.totals[: PLOTTED_LEVELS + 1])})


class EarningQuestion(Shape):
    member = DiscordIdField()
    channel = DiscordIdField()


class EarningVerdict(Shape):
    earns = serializers.BooleanField()
    reasons = serializers.ListField(child=serializers.CharField())


class EarningView(View):
    @extend_schema(parameters=[EarningQuestion], responses=EarningVerdict)
    def get(self, request: Request, server_id: int) -> Response:
        """Whether this member's next message in this channel would earn XP, and by which rules."""
        server, question = server_for(self.user, server_id), EarningQuestion(data=request.query_params)
        question.is_valid(raise_exception=True)
        member = get_object_or_404(server.members.all(), account_id=question.validated_data["member"])
        channel = get_object_or_404(server.channels.all(), pk=question.validated_data["channel"])
        return Response(EarningVerdict(explain_earning(member, channel)).data)
