"""A prompt as a Chat Completions request, in the strongest form that the endpoint's quirks allow."""

from collections.abc import Sequence

from tomori.llm.calls import Json, Prompt, PromptMessage
from tomori.llm.quirks import Quirk
from tomori.llm.strict_schema import strict_schema
from tomori.llm.tool_prompts import schema_with_tools, tools_in_words


def request_body(prompt: Prompt, quirks: frozenset[str]) -> Json:
    turns, body, schema = list(prompt.turns), _stream_options(quirks), prompt.schema
    if _uses_native_tools(prompt, quirks):
        # A grammar for the answer would leave the model no way to call them, and several providers refuse the pair.
        body, schema = body | _tool_options(prompt, quirks), None
    if prompt.tools and "tool_choice" not in body:
        # Even beside native tools, since a chat template that knows no tools drops them without a word.
        turns.append(PromptMessage("system", tools_in_words(prompt)))
    if schema:
        body |= _format_options(
            schema_with_tools(schema, prompt.tools, prompt.forced_tool) if prompt.tools else schema, quirks
        )
    if prompt.max_tokens and Quirk.NO_TOKEN_CAP not in quirks:
        body["max_completion_tokens" if Quirk.NO_MAX_TOKENS in quirks else "max_tokens"] = prompt.max_tokens
    messages = alternating(turns, system_role="user" if Quirk.NO_SYSTEM_ROLE in quirks else "system")
    pictures = [] if Quirk.NO_PICTURES in quirks else [picture for turn in turns for picture in turn.pictures]
    if pictures:
        parts = [{"type": "image_url", "image_url": {"url": picture}} for picture in pictures]
        messages[-1]["content"] = [{"type": "text", "text": messages[-1]["content"]}, *parts]
    return body | {"messages": messages}


def without_pictures(messages: list[Json]) -> tuple[list[Json], int]:
    """A request's messages with only their text, and how many pictures they had."""
    *earlier, last = messages
    if isinstance(last["content"], str):
        return messages, 0
    return [*earlier, last | {"content": last["content"][0]["text"]}], len(last["content"]) - 1


def _uses_native_tools(prompt: Prompt, quirks: frozenset[str]) -> bool:
    """Where the answer has a schema, the tools go inside it, so that one grammar holds both answers and calls."""
    fit_in_schema = prompt.schema and not prompt.forced_tool and Quirk.NO_JSON_SCHEMA not in quirks
    return bool(prompt.tools) and not fit_in_schema and Quirk.NO_TOOLS not in quirks


def _stream_options(quirks: frozenset[str]) -> Json:
    if Quirk.NO_STREAM in quirks:
        return {}
    return {"stream": True} | ({} if Quirk.NO_STREAM_OPTIONS in quirks else {"stream_options": {"include_usage": True}})


def _format_options(schema: Json, quirks: frozenset[str]) -> Json:
    if Quirk.NO_JSON_SCHEMA not in quirks:
        form = {"schema": schema} if Quirk.NO_STRICT in quirks else {"schema": strict_schema(schema), "strict": True}
        return {"response_format": {"type": "json_schema", "json_schema": {"name": "answer", **form}}}
    return {} if Quirk.NO_JSON_OBJECT in quirks else {"response_format": {"type": "json_object"}}


def _tool_options(prompt: Prompt, quirks: frozenset[str]) -> Json:
    options: Json = {"tools": [{"type": "function", "function": vars(tool)} for tool in prompt.tools]}
    if Quirk.TOOLS_NEED_NO_REASONING in quirks:
        options["reasoning_effort"] = "none"
    if prompt.forced_tool and Quirk.NO_TOOL_CHOICE not in quirks:
        named = {"type": "function", "function": {"name": prompt.forced_tool}}
        options["tool_choice"] = "required" if Quirk.NO_NAMED_TOOL in quirks else named
    return options


def alternating(turns: Sequence[PromptMessage], *, system_role: str) -> list[Json]:
    """One leading system message, then user and assistant by turns: several chat templates refuse anything else."""
    ordered = [(system_role, turn.text) for turn in turns if turn.role == "system"]
    spoken = [(str(turn.role), turn.text) for turn in turns if turn.role != "system" and turn.text.strip()]
    if spoken and spoken[0][0] == "assistant":
        ordered.append(("user", "(The conversation so far follows.)"))
    messages: list[Json] = []
    for role, text in ordered + spoken:
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += f"\n\n{text}"
        else:
            messages.append({"role": role, "content": text})
    return messages
