"""Tool calls written as JSON in the answer. This needs nothing from the endpoint, and a grammar can enforce it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from tomori.llm.calls import Json, Prompt, Tool, ToolCall
from tomori.llm.reading import json_objects, read_arguments

CALL_KEY = "tool_call"
CALL_SHAPE = '"tool_call":{"name":"…","arguments":{…}}'
EMPTY_WRAPPERS = re.compile(r"</?tool_call>|```(?:json)?\s*```")


def tools_in_words(prompt: Prompt) -> str:
    if prompt.schema:
        how = f"To use a tool first, add {CALL_SHAPE} to your JSON object and leave the rest empty. Tools:"
    else:
        how = f"To use a tool, call it, or write a line of JSON: {{{CALL_SHAPE}}}. Tools:"
    order = [f"Call {prompt.forced_tool} now."] if prompt.forced_tool else []
    return "\n".join([how, *map(_signature, prompt.tools), *order])


def _signature(tool: Tool) -> str:
    required = tool.parameters.get("required", [])
    arguments = (
        f"{name}{'' if name in required else '?'}: {_described(schema)}"
        for name, schema in tool.parameters.get("properties", {}).items()
    )
    return f"{tool.name}({', '.join(arguments)}): {tool.description}"


def _described(schema: Json) -> str:
    if schema.keys() <= {"type", "description"}:
        return " ".join(
            [str(schema.get("type", "any")), *([f"({schema['description']})"] if "description" in schema else [])]
        )
    return json.dumps(schema, ensure_ascii=False, separators=(",", ":"))


def schema_with_tools(schema: Json, tools: Sequence[Tool], forced: str | None) -> Json:
    """The call is one more property, because OpenAI refuses a schema whose root is a choice."""
    calls = [_call_schema(tool) for tool in tools if forced in (None, tool.name)]
    return schema | {
        "properties": schema.get("properties", {}) | {CALL_KEY: {"anyOf": calls}},
        "required": [*schema.get("required", []), *([CALL_KEY] if forced else [])],
    }


def _call_schema(tool: Tool) -> Json:
    return {
        "type": "object",
        "properties": {"name": {"enum": [tool.name]}, "arguments": tool.parameters},
        "required": ["name", "arguments"],
        "additionalProperties": False,
    }


def calls_in_text(text: str, names: set[str]) -> tuple[str, list[ToolCall]]:
    """The text without the calls that the model wrote in it, and those calls."""
    calls: list[ToolCall] = []
    for value, start, end in reversed(json_objects(text)):
        call, rest = _take_call(value, names)
        if call:
            calls.insert(0, call)
            text = text[:start] + (json.dumps(rest, ensure_ascii=False) if rest else "") + text[end:]
    return (EMPTY_WRAPPERS.sub("", text).strip() if calls else text), calls


def _take_call(value: Json, names: set[str]) -> tuple[ToolCall | None, Json]:
    """Besides the shape that we ask for, models write the bare shapes that they were trained on."""
    inner = value.get(CALL_KEY)
    if isinstance(inner, dict) and _name(inner):
        return _call(inner), {key: each for key, each in value.items() if key != CALL_KEY}
    is_call = _name(value) in names or bool(_name(value) and "arguments" in value)
    return (_call(value) if is_call else None), {}


def _name(value: Json) -> str:
    name: Any = value.get("tool") or value.get("name")
    return name if isinstance(name, str) else ""


def _call(value: Json) -> ToolCall:
    return ToolCall(_name(value), read_arguments(value.get("arguments", value.get("parameters")) or {}))
