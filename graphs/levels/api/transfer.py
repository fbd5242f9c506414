import io
import tempfile
from dataclasses import asdict
from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.document.curves import PRESET_NAMES, Curve, preset_of
from graphs.levels.models import XpImport
from graphs.levels.tasks import finish_import
from graphs.levels.transfer.applying import begin_import, begin_undo, undoable_import
from graphs.levels.transfer.exporting import WRITERS
from graphs.levels.transfer.rule_changes import rule_changes
from graphs.levels.transfer.staging import (
    AUTO_CURVE,
    CURVE_CHOICES,
    Choices,
    delete_import,
    is_from_other_server,
    preview_import,
    sort_rewards,
    stage_files,
    with_curve_decided,
)
from graphs.levels.transfer.xp_files import check_size
from graphs.levels.xp import settings_of
from tomori.core.errors import Conflict
from tomori.core.queueing import wake
from tomori.servers.access import editable_server_for, server_for
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.web.api import DiscordIdField, Shape, View

LISTED = 20
# Room for the form around the file.
ENVELOPE_BYTES = 2**16


class XpImportShape(serializers.ModelSerializer[XpImport]):
    can_undo = serializers.SerializerMethodField()

    class Meta:
        model = XpImport
        fields = ["id", "file_name", "created_at", "state", "mode", "members", "bots", "done", "can_undo"]

    def get_can_undo(self, staged: XpImport) -> bool:
        return bool(staged == self.context.get("undoable"))


class XpUpload(Shape):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="Repeat it for several files. Each may be a zip.",
    )


class ImportsView(View):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=XpImportShape(many=True))
    def get(self, request: Request, server_id: int) -> Response:
        server = server_for(self.user, server_id)
        recent = server.xp_imports.exclude(state=XpImport.State.READING).order_by("-pk")[:LISTED]
        return Response(XpImportShape(recent, many=True, context={"undoable": undoable_import(server)}).data)

    @extend_schema(request=XpUpload, responses={201: XpImportShape})
    def post(self, request: Request, server_id: int) -> Response:
        """Read XP files as one import, and keep it for a preview. No XP changes yet."""
        server = editable_server_for(self.user, server_id)
        length = request.headers.get("Content-Length", "")
        check_size(int(length) - ENVELOPE_BYTES if length.isdecimal() else 0)
        files = [(each.name, each.file) for each in self.read(XpUpload)["file"]]
        return Response(XpImportShape(stage_files(server, files, by=self.user)).data, 201)


def _import_of(server: Server, import_id: int) -> XpImport:
    return get_object_or_404(server.xp_imports.exclude(state=XpImport.State.READING), pk=import_id)


class ImportView(View):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, server_id: int, import_id: int) -> Response:
        """Discard a file that has not been applied."""
        staged = _import_of(editable_server_for(self.user, server_id), import_id)
        # Back to the state in which nobody can apply it, since deleting its rows takes several transactions.
        if not XpImport.objects.filter(pk=staged.pk, state=XpImport.State.READY).update(state=XpImport.State.READING):
            raise Conflict(_("This file has been imported already."))
        delete_import(staged)
        return Response(status=204)


class ImportChoices(Shape):
    mode = serializers.ChoiceField(XpImport.Mode.choices, default=XpImport.Mode.REPLACE)
    curve = serializers.ChoiceField(
        CURVE_CHOICES,
        default=AUTO_CURVE,
        help_text="The file's, this server's or a bot's. `auto` is the file's, unless that moves someone not in it.",
    )
    rewards = serializers.BooleanField(default=True, help_text="Add the file's role rewards to the reward graph.")
    settings = serializers.BooleanField(default=False, help_text="Take the file's XP range and multipliers.")
    other_server = serializers.BooleanField(default=False, help_text="Import it although it is another server's.")


class ImportExample(Shape):
    id = DiscordIdField(source="account_id")
    name = serializers.CharField()
    old_xp = serializers.IntegerField()
    old_level = serializers.IntegerField()
    xp = serializers.IntegerField()
    level = serializers.IntegerField()


class ImportReward(Shape):
    level = serializers.IntegerField()
    name = serializers.CharField()
    left_out = serializers.CharField(help_text="Why it will not be added, if so.")


class ImportRuleChange(Shape):
    name = serializers.CharField()
    old = serializers.CharField()
    new = serializers.CharField()


class ImportPreview(Shape):
    up = serializers.IntegerField()
    down = serializers.IntegerField()
    same = serializers.IntegerField()
    others_moved = serializers.IntegerField(help_text="Members outside the file whose level the curve changes.")
    examples = ImportExample(many=True)
    file_curve = serializers.CharField(help_text="Its name, or empty if the file does not tell.")
    curve = serializers.CharField(help_text="The choice of curve, with `auto` decided.")
    from_other_server = serializers.BooleanField()
    file_settings = serializers.JSONField()
    rule_changes = ImportRuleChange(many=True, help_text="What `settings` would change.")
    rewards = ImportReward(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class ImportPreviewView(View):
    @extend_schema(request=ImportChoices, responses=ImportPreview)
    def post(self, request: Request, server_id: int, import_id: int) -> Response:
        """How levels would change with these choices."""
        server = server_for(self.user, server_id)
        staged, snapshot = _import_of(server, import_id), snapshot_of(server)
        rewards = [
            {"level": reward.level, "name": snapshot.role_name(reward.role_id), "left_out": left_out}
            for reward, left_out in sort_rewards(staged)
        ]
        extras = staged.extras
        about = {"file_curve": _name_of(extras["curve"]), "file_settings": extras["settings"], "notes": extras["notes"]}
        choices = with_curve_decided(staged, Choices(**self.read(ImportChoices)))
        about |= {"curve": choices.curve, "from_other_server": is_from_other_server(staged)}
        about["rule_changes"] = list(rule_changes(settings_of(server), extras["settings"]))
        return Response(ImportPreview({**asdict(preview_import(staged, choices)), **about, "rewards": rewards}).data)


def _name_of(curve: dict[str, Any]) -> str:
    if not curve:
        return ""
    preset = preset_of(Curve(tuple(curve["curve_coefficients"]), curve["curve_rounding"]))
    return PRESET_NAMES[preset] if preset else _("Custom")


class ApplyImportView(View):
    @extend_schema(request=ImportChoices, responses={202: XpImportShape})
    def post(self, request: Request, server_id: int, import_id: int) -> Response:
        """Start writing the file's XP. No reward fires and no message is sent."""
        staged = _import_of(editable_server_for(self.user, server_id), import_id)
        begin_import(staged, Choices(**self.read(ImportChoices)), by=self.user)
        wake(finish_import, staged.pk)
        return Response(XpImportShape(staged).data, 202)


class UndoneImport(XpImportShape):
    notes = serializers.SerializerMethodField(help_text="What stays, because it was changed after the import.")

    class Meta(XpImportShape.Meta):
        fields = [*XpImportShape.Meta.fields, "notes"]

    def get_notes(self, staged: XpImport) -> list[str]:
        return list(self.context["notes"])


class UndoImportView(View):
    @extend_schema(request=None, responses={202: UndoneImport})
    def post(self, request: Request, server_id: int, import_id: int) -> Response:
        """Take back the latest import, with its curve and rewards. What was earned or changed since stays."""
        staged = _import_of(editable_server_for(self.user, server_id), import_id)
        notes = begin_undo(staged, by=self.user)
        wake(finish_import, staged.pk)
        return Response(UndoneImport(staged, context={"notes": notes}).data, 202)


class ExportQuery(Shape):
    type = serializers.ChoiceField(list(WRITERS), default="json")


class ExportView(View):
    @extend_schema(parameters=[ExportQuery], responses={(200, "*/*"): bytes})
    def get(self, request: Request, server_id: int) -> FileResponse:
        """Everyone's XP, as a file."""
        server, query = server_for(self.user, server_id), ExportQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        kind = query.validated_data["type"]
        # Excel reads names as UTF-8 only after a byte-order mark. The response closes the file.
        text = io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8-sig" if kind == "csv" else "utf-8", newline="")  # noqa: SIM115
        WRITERS[kind](server, text)
        text.seek(0)
        return FileResponse(text.detach(), as_attachment=True, filename=f"xp-{server.pk}.{kind}")
