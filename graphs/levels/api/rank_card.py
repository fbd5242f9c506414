from django.db import transaction
from django.http import HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.levels.models import RankCardStyle
from graphs.levels.rank_card.contents import rank_card, style_of
from graphs.levels.rank_card.themes import HEX_COLOR, THEMES
from graphs.levels.standings import Standing
from tomori.core.errors import Refused
from tomori.discord.events import Member
from tomori.saving.api import MergingView
from tomori.servers.access import editable_server_for, server_for
from tomori.servers.configuration import lock_server
from tomori.servers.models import Server
from tomori.web.api import Shape, View

MAX_BACKGROUND_BYTES = 10 * 2**20
EXAMPLE = Standing(0, "", rank=3, xp=24_680, level=20, xp_into_level=2_030, xp_of_level=3_100)


class RankCardShape(serializers.ModelSerializer[RankCardStyle]):
    background_bytes = serializers.SerializerMethodField(help_text="0 if there is no background.")

    class Meta:
        model = RankCardStyle
        fields = ["theme", "color", "members_choose_color", "background_bytes"]

    def get_background_bytes(self, style: RankCardStyle) -> int:
        return len(style.background)


class RankCardView(MergingView):
    @extend_schema(responses=RankCardShape)
    def get(self, request: Request, server_id: int) -> Response:
        return Response(RankCardShape(style_of(server_for(self.user, server_id))).data)

    @extend_schema(request=RankCardShape, responses=RankCardShape)
    @transaction.atomic
    def patch(self, request: Request, server_id: int) -> Response:
        lock_server((server := editable_server_for(self.user, server_id)).pk)
        before = RankCardShape(stored := style_of(server)).data
        shape = RankCardShape(stored, data=self.merged_data(before), partial=True)
        shape.is_valid(raise_exception=True)
        shape.save()
        self.record_author(before, shape.data)
        return Response(shape.data)


class BackgroundUpload(Shape):
    file = serializers.FileField()


class BackgroundView(View):
    parser_classes = [MultiPartParser]

    @extend_schema(request=BackgroundUpload, responses=RankCardShape)
    def post(self, request: Request, server_id: int) -> Response:
        """A PNG, JPEG, WebP or GIF picture of up to 10 MB and 25 million pixels."""
        from graphs.levels.rank_card.backgrounds import reencode_background

        server, upload = editable_server_for(self.user, server_id), self.read(BackgroundUpload)["file"]
        if upload.size > MAX_BACKGROUND_BYTES:
            raise Refused(_("A background may be at most %(size)s MB.") % {"size": MAX_BACKGROUND_BYTES // 2**20})
        return _with_background(server, reencode_background(upload))

    @extend_schema(responses={200: RankCardShape})
    def delete(self, request: Request, server_id: int) -> Response:
        return _with_background(editable_server_for(self.user, server_id), b"")


@transaction.atomic
def _with_background(server: Server, background: bytes) -> Response:
    lock_server(server.pk)
    style, _created = RankCardStyle.objects.update_or_create(server=server, defaults={"background": background})
    return Response(RankCardShape(style).data)


class RankCardTrial(Shape):
    theme = serializers.ChoiceField(list(THEMES), required=False)
    color = serializers.RegexField(f"^{HEX_COLOR}$", required=False)
    name = serializers.CharField(max_length=64, default="Tomori")


class RankCardPreviewView(View):
    @extend_schema(parameters=[RankCardTrial], responses={(200, "image/*"): bytes})
    def get(self, request: Request, server_id: int) -> HttpResponse:
        """An example card with the server's background. Nothing is saved."""
        from graphs.levels.rank_card.drawing import draw_card

        style, trial = style_of(server_for(self.user, server_id)), self.query(RankCardTrial)
        style.theme, style.color = trial.get("theme", style.theme), trial.get("color", style.color)
        file = draw_card(rank_card(Member(0, "username", trial["name"]), EXAMPLE, style))
        kind = "image/jpeg" if style.background else "image/png"
        return HttpResponse(file.content, content_type=kind, headers={"Cache-Control": "no-store"})
