from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.chat.channel_choices import chat_channels, obstacle_to_chat, persona_channels
from memory.chat.models import ChatSettings
from memory.chat.personas import checked_trigger_words, require_write, set_channel_personas
from memory.models import Persona
from memory.notes import memory_is_on, switch_memory
from tomori.core.errors import Refused
from tomori.saving.api import MergingView
from tomori.servers.access import editable_server_for, server_for
from tomori.servers.configuration import lock_server
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.teams.access import team_for
from tomori.web.api import DiscordIdField, Shape, View


def _persona_id() -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, allow_null=True, required=False, help_text="Null for the default persona."
    )


class ChatShape(Shape):
    enabled = serializers.BooleanField(required=False)
    has_memory = serializers.BooleanField(required=False)
    reads_attachments = serializers.BooleanField(required=False)
    persona = _persona_id()
    channel_personas = serializers.DictField(child=_persona_id(), required=False, help_text="By channel or category.")
    channel_ids = serializers.ListField(child=DiscordIdField(), required=False, help_text="Empty for every channel.")
    cooldown_seconds = serializers.IntegerField(min_value=0, max_value=86_400, required=False)
    daily_quota = serializers.IntegerField(min_value=1, max_value=100_000, required=False)
    unusable_channels = serializers.ListField(child=serializers.CharField(), read_only=True)


class PersonaShape(serializers.ModelSerializer[Persona]):
    trigger_words = serializers.ListField(child=serializers.CharField(), required=False)

    class Meta:
        model = Persona
        fields = ["id", "name", "answers_to_name", "instructions", "trigger_words"]

    def validate_trigger_words(self, words: list[str]) -> list[str]:
        return checked_trigger_words(words)


class PersonaChange(PersonaShape):
    class Meta(PersonaShape.Meta):
        extra_kwargs = {"name": {"required": False}, "instructions": {"required": False}}


def _settings_of(server: Server) -> ChatSettings:
    return ChatSettings.objects.filter(server=server).first() or ChatSettings(server=server)


def _shown(server: Server) -> dict[str, Any]:
    chat, snapshot = _settings_of(server), snapshot_of(server)
    chosen = (each for each in chat_channels(snapshot, chat.channel_ids) if each.pk in chat.channel_ids)
    more = {
        "has_memory": memory_is_on(server),
        "persona": chat.persona_id,
        "channel_personas": dict(server.channel_personas.values_list("channel_id", "persona")),
        "unusable_channels": filter(None, (obstacle_to_chat(snapshot, each) for each in chosen)),
    }
    return dict(ChatShape(vars(chat) | more).data)


def _require_known(changes: dict[str, Any], server: Server, stored: dict[str, Any]) -> None:
    snapshot, by_channel = snapshot_of(server), changes.get("channel_personas", {})
    allowed = chat_channels(snapshot, list(map(int, stored["channel_ids"])))
    unknown = {*map(str, changes.get("channel_ids", ()))} - {str(each.pk) for each in allowed}
    unknown |= by_channel.keys() - {str(each.pk) for each in persona_channels(snapshot)} - {*stored["channel_personas"]}
    if unknown:
        raise Refused(_("This server has no channel %(id)s that chat can use.") % {"id": min(unknown)[:30]})
    personas = {None, *Persona.objects.filter(team=server.team_id or 0).values_list("pk", flat=True)}
    if missing := {changes.get("persona"), *by_channel.values()} - personas:
        raise Refused(_("Your team has no persona %(id)s.") % {"id": min(missing)})


class ChatView(MergingView):
    set_fields = ["channel_ids"]

    @extend_schema(responses=ChatShape)
    def get(self, request: Request, server_id: int) -> Response:
        return Response(_shown(server_for(self.user, server_id)))

    @extend_schema(request=ChatShape, responses=ChatShape)
    @transaction.atomic
    def patch(self, request: Request, server_id: int) -> Response:
        server = editable_server_for(self.user, server_id)
        lock_server(server.pk)
        before, chat = _shown(server), _settings_of(server)
        changes = self.read(ChatShape, self.merged_data(before))
        _require_known(changes, server, before)
        if "has_memory" in changes:
            switch_memory(server, on=changes.pop("has_memory"))
        if "channel_personas" in changes:
            set_channel_personas(server, {int(key): each for key, each in changes.pop("channel_personas").items()})
        for name, value in changes.items():
            setattr(chat, "persona_id" if name == "persona" else name, value)
        chat.save()
        self.record_author(before, after := _shown(server))
        return Response(after)


class PersonasView(View):
    @extend_schema(responses=PersonaShape(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(PersonaShape(team_for(self.user, slug).personas.all(), many=True).data)

    @extend_schema(request=PersonaShape, responses={201: PersonaShape})
    def post(self, request: Request, slug: str) -> Response:
        team = team_for(self.user, slug)
        require_write(self.user, Persona(team=team))
        return Response(PersonaShape(team.personas.create(**self.read(PersonaShape))).data, status=201)


class PersonaView(MergingView):
    set_fields = ["trigger_words"]

    def persona(self, slug: str, persona_id: int) -> Persona:
        return get_object_or_404(team_for(self.user, slug).personas, pk=persona_id)

    @extend_schema(responses=PersonaShape)
    def get(self, request: Request, slug: str, persona_id: int) -> Response:
        return Response(PersonaShape(self.persona(slug, persona_id)).data)

    @extend_schema(request=PersonaChange, responses=PersonaShape)
    @transaction.atomic
    def patch(self, request: Request, slug: str, persona_id: int) -> Response:
        require_write(self.user, self.persona(slug, persona_id))
        persona = get_object_or_404(Persona.objects.select_for_update(no_key=True), pk=persona_id)
        before = PersonaShape(persona).data
        for name, value in self.read(PersonaChange, self.merged_data(before)).items():
            setattr(persona, name, value)
        persona.save()
        self.record_author(before, after := PersonaShape(persona).data)
        return Response(after)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, persona_id: int) -> Response:
        require_write(self.user, persona := self.persona(slug, persona_id))
        persona.delete()
        return Response(status=204)
