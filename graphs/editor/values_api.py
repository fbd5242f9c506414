"""Stored values can hold what members typed, so even reading them takes the right to edit the server."""

import io
import re
import tempfile
from typing import Any

from django.db import transaction
from django.http import FileResponse, Http404
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.document.fields import BadValue
from graphs.document.values import ValueType
from graphs.editor import value_editing, value_export
from graphs.editor.shapes import VALUE_TYPES, FieldShape, GraphLink
from graphs.editor.value_listing import Entries, definition_in, describe_values
from graphs.editor.value_owners import OWNERS, can_hold
from graphs.models import ValueDefinition
from tomori.saving.api import MergingView
from tomori.servers.access import editable_server_for
from tomori.servers.configuration import lock_server
from tomori.servers.models import Server
from tomori.web.api import MAX_ID, Shape, View


class NewEntry(Shape):
    value = serializers.JSONField(
        allow_null=True,
        help_text="A date is in the server's time zone, a duration is such as “90m”, and an id is a string. "
        "Null is a value that is not set.",
    )


class ValueEntry(NewEntry):
    id = serializers.CharField(help_text="Its holder's: 0 for the server, and below 0 for a PluralKit member.")
    name = serializers.CharField(help_text="Empty for someone who has left. For a message, Discord's id.")
    link = serializers.CharField(help_text="Of a message that the bot sent.")
    rank = serializers.IntegerField(allow_null=True)
    shown = serializers.CharField(help_text="The value in a few words.")
    member_names = serializers.DictField(child=serializers.CharField(), help_text="For the ids in `value`.")
    expires_at = serializers.DateTimeField(allow_null=True)


class NewValue(Shape):
    name = serializers.CharField(help_text="Such as member.points, server.pot, message.votes or speaker.mood.")
    type = serializers.ChoiceField(VALUE_TYPES)


class ValueShape(NewValue):
    id = serializers.IntegerField()
    owner = serializers.ChoiceField(OWNERS)
    type_label = serializers.CharField()
    input = FieldShape(help_text="The form field for one entry.")
    used_by = GraphLink(many=True)
    count = serializers.IntegerField(help_text="How many entries it has.")
    entry = ValueEntry(allow_null=True, help_text="Only a value of the server has one.")


class ValuesView(View):
    @extend_schema(responses=ValueShape(many=True))
    def get(self, request: Request, server_id: int) -> Response:
        server = editable_server_for(self.user, server_id)
        return Response(ValueShape(describe_values(server, server.value_definitions.all()), many=True).data)

    @extend_schema(request=NewValue, responses={201: ValueShape})
    def post(self, request: Request, server_id: int) -> Response:
        server, body = editable_server_for(self.user, server_id), self.read(NewValue)
        created = value_editing.create_value(server, body["name"], ValueType(body["type"]))
        (described,) = describe_values(server, server.value_definitions.filter(pk=created.pk))
        return Response(ValueShape(described).data, status=201)


class ValueView(View):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, server_id: int, value_id: int) -> Response:
        """With all its entries. While a live graph uses it, the answer is 409."""
        value_editing.delete_value(editable_server_for(self.user, server_id), value_id)
        return Response(status=204)


class EntrySearch(Shape):
    page = serializers.IntegerField(min_value=1, max_value=1_000_000, default=1)
    q = serializers.CharField(max_length=100, default="", allow_blank=True, help_text="An id, or part of a name.")


class EntryPage(Shape):
    entries = ValueEntry(many=True)
    has_more = serializers.BooleanField()


class EntriesView(View):
    @extend_schema(parameters=[EntrySearch], responses=EntryPage, operation_id="servers_values_entries_list")
    def get(self, request: Request, server_id: int, value_id: int) -> Response:
        """Twenty-five at a time, highest first. A search also finds members who have none."""
        server = editable_server_for(self.user, server_id)
        page = Entries.of(server).page(definition_in(server, value_id), **self.query(EntrySearch))
        return Response(EntryPage(page).data)

    @extend_schema(responses={204: None}, operation_id="servers_values_entries_clear")
    def delete(self, request: Request, server_id: int, value_id: int) -> Response:
        """Clear it for everyone."""
        value_editing.clear_for_everyone(editable_server_for(self.user, server_id), value_id, by=self.user)
        return Response(status=204)


class EntryView(MergingView):
    @extend_schema(responses=ValueEntry)
    def get(self, request: Request, server_id: int, value_id: int, member_id: str) -> Response:
        server = editable_server_for(self.user, server_id)
        return Response(ValueEntry(Entries.of(server).one(*_held_by(member_id, server, value_id))).data)

    @extend_schema(request=NewEntry, responses=ValueEntry)
    @transaction.atomic
    def put(self, request: Request, server_id: int, value_id: int, member_id: str) -> Response:
        """Correct or clear it. If it is no longer what `started_from` says, the answer is 409."""
        server = lock_server(editable_server_for(self.user, server_id).pk).server
        (definition, holder_id), entries = _held_by(member_id, server, value_id), Entries.of(server)
        before = {"value": entries.one(definition, holder_id)["value"]}
        typed = self.read(NewEntry, self.merged_data(before))["value"]
        try:
            value_editing.correct_value(server, definition, holder_id, typed, by=self.user)
        except BadValue as error:
            raise serializers.ValidationError({"value": [str(error)]}) from None
        after = entries.one(definition, holder_id)
        self.record_author(before, {"value": after["value"]})
        return Response(ValueEntry(after).data)


def _held_by(member_id: str, server: Server, value_id: int) -> tuple[ValueDefinition, int]:
    definition = definition_in(server, value_id)
    if not (re.fullmatch("-?[0-9]{1,19}", member_id) and can_hold(definition, int(member_id))):
        raise Http404
    return definition, int(member_id)


class ValuesFile(Shape):
    csv = serializers.BooleanField(default=False, help_text="For a spreadsheet, in place of JSON.")
    value = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID, help_text="Only this value's id.")


class ValuesExportView(View):
    @extend_schema(parameters=[ValuesFile], responses={200: {"type": "array", "items": {"type": "object"}}})
    def get(self, request: Request, server_id: int) -> FileResponse:
        """Every entry, as a file."""
        server, asked = editable_server_for(self.user, server_id), self.query(ValuesFile)
        only: dict[str, Any] = {"pk": definition_in(server, asked["value"]).pk} if "value" in asked else {}
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        text = io.TextIOWrapper(tempfile.TemporaryFile(), "utf-8-sig" if asked["csv"] else "utf-8", newline="")  # noqa: SIM115
        write = value_export.write_csv if asked["csv"] else value_export.write_json
        write(server.value_definitions.filter(**only), text)
        file = text.detach()
        file.seek(0)
        name = f"{slugify(f'{server} values')}.{'csv' if asked['csv'] else 'json'}"
        return FileResponse(file, as_attachment=True, filename=name)
