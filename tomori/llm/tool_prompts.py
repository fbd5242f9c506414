"""Offers tools in the prompt's words and inside the answer's schema, which needs no tool support from the endpoint."""

import json
from collections.abc import Sequence

from tomori.llm.calls import Json, Prompt, Tool
from tomori.llm.written_calls import CALL_KEY

CALL_SHAPE = '"tool_call":{"name":"…","arguments":{…}}'


def tools_in_words(prompt: Prompt) -> str:
    if prompt.schema:
        # In words, since a small model would copy a call's shape into every answer.
        how = "To look something up first, set tool_call to an object with the tool's name and arguments. Tools:"
    else:
        how = f"To use a tool, call it, or write a line of JSON: {{{CALL_SHAPE}}}. Tools:"
    # Small models do whatever they read last.
    usual = ['Most answers need no tool, and have "tool_call":null.'] if prompt.schema else []
    order = [f"Call {prompt.forced_tool} now."] if prompt.forced_tool else usual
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
    # Second, after the reasoning. Asked only at the end, a small model adds a call to an answer that is complete.
    properties = list(schema.get("properties", {}).items())
    properties.insert(1, (CALL_KEY, {"anyOf": calls}))
    return schema | {
        "properties": dict(properties),
        "required": [*schema.get("required", []), *([CALL_KEY] if forced else [])],
    }


def _call_schema(tool: Tool) -> Json:
    return {
        "type": "object",
        "properties": {"name": {"enum": [tool.name]}, "arguments": tool.parameters},
        "required": ["name", "arguments"],
        "additionalProperties": False,
    }
