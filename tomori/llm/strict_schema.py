"""Rewrites a JSON schema for `strict` mode, in which every object is closed and every property is required."""

import itertools
import json
from functools import lru_cache
from typing import Any

from tomori.llm.calls import Json

NULL: Json = {"type": "null"}
# Each combination of an object's optional properties becomes one choice, so that a model can still leave them out.
# Past this many, or at the root, where no choice is allowed, they are required and may be null instead.
MAX_OPTIONAL = 3


def strict_schema(schema: Json) -> Json:
    definitions = {name: _strict_definition(json.dumps(each)) for name, each in schema.get("$defs", {}).items()}
    return _object_with_nulls(schema) | ({"$defs": definitions} if definitions else {})


def without_nulls(arguments: Json | None) -> Json | None:
    """A null stands for an argument that was left out."""
    return arguments and {name: value for name, value in arguments.items() if value is not None}


@lru_cache(maxsize=256)
def _strict_definition(text: str) -> Json:
    """Most definitions are the same in every request. The result is shared, so nobody may change it."""
    return _strict(json.loads(text))


def _strict(schema: Json) -> Json:
    if "anyOf" in schema:
        return {"anyOf": [choice for each in schema["anyOf"] for choice in _choices(_strict(each))]}
    if "enum" in schema:
        return {"type": "string"} | schema
    if "items" in schema:
        return schema | {"items": _strict(schema["items"])}
    if schema.get("type") != "object":
        return schema
    properties, optional = schema.get("properties", {}), _optional(schema)
    if not 0 < len(optional) <= MAX_OPTIONAL:
        return _object_with_nulls(schema)
    omissions = (each for count in range(len(optional), -1, -1) for each in itertools.combinations(optional, count))
    kept = ({name: _strict(each) for name, each in properties.items() if name not in omitted} for omitted in omissions)
    return {"anyOf": list(map(_closed_object, kept))}


def _object_with_nulls(schema: Json) -> Json:
    properties, optional = schema.get("properties", {}), _optional(schema)
    return _closed_object(
        {name: _strict({"anyOf": [NULL, each]} if name in optional else each) for name, each in properties.items()}
    )


def _optional(schema: Json) -> list[str]:
    return [name for name in schema.get("properties", {}) if name not in schema.get("required", [])]


def _closed_object(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _choices(schema: Json) -> list[Any]:
    return list(schema.get("anyOf", [schema]))
