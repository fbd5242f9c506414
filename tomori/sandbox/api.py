from collections.abc import Iterator
from contextlib import contextmanager

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tomori.core.errors import Refused
from tomori.sandbox import chat_page, messages, people
from tomori.sandbox.hosting import running_sandbox
from tomori.sandbox.interactions import FIRST_ANSWER_SECONDS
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


class CrossReaction(Shape):
    person = serializers.CharField()
    message = serializers.CharField()


class PersonChange(Shape):
    person = serializers.CharField()
    change = serializers.ChoiceField(["start_boosting", "stop_boosting", "rejoin"])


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


class StateView(SandboxView):
    def get(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            query = request.query_params
            return Response(chat_page.view(sandbox.world, str(server_id), query.get("person"), query.get("channel")))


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
            locale = getattr(request, "LANGUAGE_CODE", "en-US")
            interaction = sandbox.interactions.start(
                person, channel, body["path"], body["options"], typing_in=body["typing_in"], locale=locale
            )
        if not interaction.answered.wait(FIRST_ANSWER_SECONDS):
            raise Refused(_("The application did not respond."))
        return Response({"choices": interaction.choices})


class PeopleView(SandboxView):
    def post(self, request: Request, server_id: int) -> Response:
        with self.sandbox(server_id) as sandbox:
            body, world, guild_id = self.read(PersonChange), sandbox.world, str(server_id)
            person = chat_page.person_in(world, guild_id, body["person"])
            if body["change"] == "rejoin":
                people.join(world, guild_id, people.leave(world, guild_id, person))
            else:
                people.set_boosting(world, guild_id, person, boosting=body["change"] == "start_boosting")
        return Response(status=204)
