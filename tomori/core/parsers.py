import math
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _
from pydantic_core import from_json
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser


def read_json(text: str | bytes) -> Any:
    """Parse JSON that every database can store, or raise ValueError. Nesting is bounded by the parser."""
    value = from_json(text, allow_inf_nan=False)
    _check_storable(value)
    return value


def _check_storable(value: Any) -> None:
    if isinstance(value, str) and "\x00" in value:
        raise ValueError(_("text holds a NUL character"))
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(_("a number is too large"))
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_storable(item)


class StorableJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise ParseError(_("A request may be at most %(size)d MB.") % {"size": limit // 2**20})
        try:
            return read_json(body.decode("utf-8-sig"))
        except ValueError as error:
            raise ParseError(_("The request is not valid JSON: %(cause)s") % {"cause": error}) from error
