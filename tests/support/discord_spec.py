"""Checks our requests against Discord's own OpenAPI description, when DISCORD_OPENAPI_SPEC names it."""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema_rs import Draft202012Validator


@cache
def spec():
    path = os.environ.get("DISCORD_OPENAPI_SPEC")
    return json.loads(Path(path).read_text()) if path else None


@cache
def operations():
    """Literal paths come before those with a parameter in the same place."""
    paths = sorted(spec()["paths"].items(), key=lambda item: item[0].count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), methods) for path, methods in paths]


@cache
def validator_of(schema):
    return Draft202012Validator({**json.loads(schema), "components": spec()["components"]})


def faults_in(request):
    if not spec():
        return []
    method = request.method.lower()
    matching = [methods[method] for path, methods in operations() if path.fullmatch(request.path) and method in methods]
    if not matching:
        return [f"{request.method} {request.path} is not in Discord's API"]
    schema = matching[0].get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
    if not schema:
        return []
    errors = validator_of(json.dumps(schema)).iter_errors(request.body)
    return [f"{request.method} {request.path}: {error.message[:300]}" for error in errors]
