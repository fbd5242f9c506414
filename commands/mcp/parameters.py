"""A tool's parameters in the small part of JSON Schema that every endpoint takes.

An MCP server may use any schema, and an endpoint's strict mode refuses most. So a parameter that is not a plain value,
or a list of them, is offered as a string that holds JSON.
"""

import json
from typing import Any

from django.utils.translation import gettext as _

from graphs.document.graph import Json
from tomori.core.errors import Refused
from tomori.core.text import shorten

PLAIN_TYPES = ("string", "number", "integer", "boolean")
MAX_PARAMETERS, MAX_CHOICES = 30, 20
MAX_DESCRIPTION, MAX_SHOWN_SCHEMA = 200, 600


def offered_parameters(schema: Json) -> Json:
    required = names if isinstance(names := schema.get("required"), list) else []
    listed = sorted(_properties(schema).items(), key=lambda item: item[0] not in required)[:MAX_PARAMETERS]
    properties = {name: _offered(each, schema) for name, each in listed}
    return {"type": "object", "properties": properties, "required": [name for name in properties if name in required]}


def arguments_to_send(arguments: Json, schema: Json) -> Json:
    sent, properties = dict(arguments), _properties(schema)
    for name in arguments.keys() & properties.keys():
        if isinstance(arguments[name], str) and _plain(properties[name], schema) is None:
            try:
                sent[name] = json.loads(arguments[name])
            except (ValueError, RecursionError):
                if _resolved(properties[name], schema).get("type") in ("object", "array"):
                    raise Refused(_("“%(name)s” must hold JSON.") % {"name": name}) from None
    return sent


def _properties(schema: Json) -> Json:
    return found if isinstance(found := schema.get("properties"), dict) else {}


def _offered(parameter: Any, root: Json) -> Json:
    whole = _resolved(parameter, root)
    about = shorten(str(whole.get("description") or ""), MAX_DESCRIPTION)
    if plain := _plain(parameter, root):
        return plain | ({"description": about} if about else {})
    shape = json.dumps({key: each for key, each in whole.items() if key != "description"}, separators=(",", ":"))
    return {"type": "string", "description": f"{about} JSON of this schema: {shorten(shape, MAX_SHOWN_SCHEMA)}".strip()}


def _plain(parameter: Any, root: Json, *, is_item: bool = False) -> Json | None:
    schema = _resolved(parameter, root)
    kind, choices = schema.get("type"), schema.get("enum")
    if isinstance(choices, list) and 0 < len(choices) <= MAX_CHOICES and all(isinstance(each, str) for each in choices):
        return {"type": "string", "enum": choices}
    if kind == "array" and not is_item and (item := _plain(schema.get("items"), root, is_item=True)):
        return {"type": "array", "items": item}
    return {"type": kind} if kind in PLAIN_TYPES else None


def _resolved(parameter: Any, root: Json) -> Json:
    """Without the choice of null that marks an optional parameter, and with a local reference filled in."""
    schema = dict(parameter) if isinstance(parameter, dict) else {}
    match schema:
        case {"anyOf": [dict(other), {"type": "null"}] | [{"type": "null"}, dict(other)]}:
            del schema["anyOf"]
            schema = other | schema
        case {"type": [kind, "null"] | ["null", kind]}:
            schema["type"] = kind
    match schema, root:
        case {"$ref": str(path)}, {"$defs": dict(known)} if isinstance(
            target := known.get(path.rpartition("/")[2]), dict
        ):
            del schema["$ref"]
            return target | schema
    return schema
