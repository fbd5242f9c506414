from collections.abc import Iterator
from contextlib import contextmanager

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tomori.core.errors import Refused
from tomori.sandbox import chat_page, component_use, messages, people, pictures, reactions
from tomori.sandbox.hosting import running_sandbox
from tomori.sandbox.interactions import FIRST_ANSWER_SECONDS, Interaction
from tomori.sandbox.server import Sandbox
from tomori.sandbox.world import ApiError
from tomori.servers.access import server_for
from tomori.web.api import Shape, View


class Place(Shape):
    person = serializers.CharField()
    channel = serializers.CharField()


class NewSandboxMessage(Place):
    text = serializers.CharField(max_length=2000)
    reply_to = serializers.CharField(allow_null=True, default=None)


class SandboxCommand(Place):
    path = serializers.CharField()
    options = serializers.DictField(default=dict)
    typing_in = serializers.CharField(allow_null=True, default=None)


class OnMessage(Place):
    message = serializers.CharField()


class SandboxEdit(OnMessage):
    text = serializers.CharField(max_length=2000)


class SandboxReaction(OnMessage):
    emoji = serializers.CharField(max_length=100)
    add = serializers.BooleanField()


class ComponentUse(OnMessage):
    custom_id = serializers.CharField(trim_whitespace=False)
    values = serializers.ListField(child=serializers.CharField(trim_whitespace=False), allow_null=True, default=None)


class FormAnswers(Shape):
    person = serializers.CharField()
    interaction = serializers.CharField()
    answers = serializers.DictField(child=serializers.CharField(allow_blank=True))


class VoiceMove(Shape):
    person = serializers.CharField()
    to = serializers.CharField(allow_null=True)


class VoiceSwitches(Shape):
    person = serializers.CharField()
    self_mute = serializers.BooleanField()
    self_deaf = serializers.BooleanField()


class CrossReaction(Shape):
    person = serializers.CharField()
    message = serializers.CharField()


class PersonChange(Shape):
    person = serializers.CharField()
    change = serializers.ChoiceField(["start_boosting", "stop_boosting", "rejoin", "end_timeout"])


@extend_schema(exclude=True)
class SandboxView(View):
    """These serve the chat page only, and are no part of the public API."""

    @contextmanager
    def sandbox(self, server_id: int) -> Iterator[Sandbox]:
        if not server_for(self.user, server_id).is_sandbox:
            raise Http404
        sandbox = running_sandbox()
        try:
            with sandbox.world.lock:
                yield sandbox
        except ApiError as error:
            raise Refused(_("Discord would refuse this: %(error)s") % {"error": error}) from error


def _place(sandbox: Sandbox, server_id: int, body: dict[str, str]) -> tuple[str, str]:
    person = chat_page.person_in(sandbox.world, str(server_id), body["person"])
    return person, chat_page.channel_in(sandbox.world, str(server_id), person, body["channel"])["id"]


def _locale(request: Request) -> str:
    return getattr(request, "LANGUAGE_CODE", "en-US")


def _first_answer(interaction: Interaction) -> Response:
    """Call this without the world's lock, which the bot's answer needs."""
    if not interaction.answered.wait(FIRST_ANSWER_SECONDS):
        raise Refused(_("The application did not respond."))
    return Response(
        {"interaction": interaction.payload["id"], "choices": interaction.choices, "form": interaction.form}
    )


class StateView(SandboxView):
    def get(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            query = request.query_params
            return Response(chat_page.view(sandbox.world, str(server_id), query.get("person"), query.get("channel")))


class PictureView(SandboxView):
    def get(self, request: Request, server_id: int) -> HttpResponse:
        with self.sandbox(server_id) as sandbox:
            found = pictures.find(sandbox.world, request.query_params.get("key", ""))
        if found is None:
            raise Http404
        return HttpResponse(*found, headers={"Cache-Control": "private, max-age=86400"})


class MessagesView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body = self.read(NewSandboxMessage)
            person, channel = _place(sandbox, server_id, body)
            reference = body["reply_to"] and {"message_id": body["reply_to"]}
            posted = messages.send(
                sandbox.world, channel, person, {"content": body["text"], "message_reference": reference}
            )
            return Response({"id": posted["id"]}, status=201)


class EditView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body = self.read(SandboxEdit)
            person, channel = _place(sandbox, server_id, body)
            messages.edit_as(sandbox.world, channel, body["message"], person, {"content": body["text"]})
        return Response(status=204)


class DeleteView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body = self.read(OnMessage)
            person, channel = _place(sandbox, server_id, body)
            messages.delete_as(sandbox.world, channel, body["message"], person)
        return Response(status=204)


class ReactionsView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body = self.read(SandboxReaction)
            person, channel = _place(sandbox, server_id, body)
            change = reactions.add if body["add"] else reactions.remove
            change(sandbox.world, channel, body["message"], person, body["emoji"])
        return Response(status=204)


class CrossView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body = self.read(CrossReaction)
            person = chat_page.person_in(sandbox.world, str(server_id), body["person"])
            sandbox.pluralkit.delete_by_reaction(body["message"], person)
        return Response(status=204)


class CommandsView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body = self.read(SandboxCommand)
            person, channel = _place(sandbox, server_id, body)
            interaction = sandbox.interactions.start(
                person, channel, body["path"], body["options"], typing_in=body["typing_in"], locale=_locale(request)
            )
        return _first_answer(interaction)


class ComponentsView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body = self.read(ComponentUse)
            person, channel = _place(sandbox, server_id, body)
            message = messages.find(sandbox.world, channel, body["message"])
            use = component_use.checked_use_of(message, body["custom_id"], body["values"])
            interaction = sandbox.interactions.use(person, message, use, locale=_locale(request))
        return _first_answer(interaction)


class FormsView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body = self.read(FormAnswers)
            person = chat_page.person_in(sandbox.world, str(server_id), body["person"])
            interaction = sandbox.interactions.submit(
                person, body["interaction"], body["answers"], locale=_locale(request)
            )
        return _first_answer(interaction)


class VoiceView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body, world, guild_id = self.read(VoiceMove), sandbox.world, str(server_id)
            person = chat_page.person_in(world, guild_id, body["person"])
            channel = body["to"] and chat_page.channel_in(world, guild_id, person, body["to"])["id"]
            people.move_in_voice(world, guild_id, person, channel)
        return Response(status=204)


class VoiceSwitchesView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body, world, guild_id = self.read(VoiceSwitches), sandbox.world, str(server_id)
            person = chat_page.person_in(world, guild_id, body.pop("person"))
            people.set_voice_switches(world, guild_id, person, **body)
        return Response(status=204)


class PeopleView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body, world, guild_id = self.read(PersonChange), sandbox.world, str(server_id)
            person = chat_page.person_in(world, guild_id, body["person"])
            if body["change"] == "rejoin":
                people.join(world, guild_id, people.leave(world, guild_id, person))
            elif body["change"] == "end_timeout":
                world.change_member(guild_id, person, communication_disabled_until=None)
            else:
                people.set_boosting(world, guild_id, person, boosting=body["change"] == "start_boosting")
        return Response(status=204)
