"""What every API view shares."""

import logging
from typing import Any, cast

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from tomori.core.database import UNAVAILABLE
from tomori.core.errors import Refused
from tomori.teams.models import User

logger = logging.getLogger(__name__)

MAX_ID = 2**63 - 1


class View(views.APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def query(self, shape: "type[Shape]") -> dict[str, Any]:
        asked = shape(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return dict(asked.validated_data)

    def read(self, body: type[serializers.Serializer[Any]], data: Any = None) -> dict[str, Any]:
        serializer = body(data=self.request.data if data is None else data)
        serializer.is_valid(raise_exception=True)
        return cast(dict[str, Any], serializer.validated_data)


class Shape(serializers.Serializer[Any]):
    """The shape of a request or an answer that is not a model."""


class DiscordIdField(serializers.RegexField):
    """A string on the wire, because Discord's ids do not fit in a JavaScript number."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(r"^[0-9]{1,19}$", **kwargs)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        text = super().run_validation(data)
        if text and int(text) > MAX_ID:
            self.fail("invalid")
        return int(text) if text else None


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RequestDataTooBig):
        size = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        error = Refused(_("A request may be at most %(size)d MB.") % {"size": size})
    if isinstance(error, TooManyFilesSent):
        too_many = _("A request may have at most %(count)d files. Put them in a zip.")
        error = Refused(too_many % {"count": settings.DATA_UPLOAD_MAX_NUMBER_FILES})
    if isinstance(error, Http404):
        error = exceptions.NotFound(_("This does not exist any more, or belongs to a team that you are not in."))
    if isinstance(error, UNAVAILABLE):
        logger.warning("The database does not answer: %s", error)
        return Response({"detail": _("The database does not answer. Try again in a moment.")}, status=503)
    if isinstance(error, Refused):
        return Response({"detail": str(error), **error.details}, status=error.status)
    return views.exception_handler(error, context)
