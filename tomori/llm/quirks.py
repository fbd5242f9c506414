"""Asks in the strongest form that an endpoint takes, and steps down when it refuses one."""

import re
from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum

from django.utils import timezone

from tomori.llm.calls import Endpoint, EndpointRefused, Json, Prompt, Turn
from tomori.llm.json_tools import schema_with_tools, tools_in_words
from tomori.llm.models import LearnedQuirks

# Endpoints get upgraded, so the strongest form is tried again after a while.
REMEMBERED_FOR = timedelta(days=7)


class Quirk(StrEnum):
    NO_JSON_SCHEMA = "no_json_schema"
    NO_JSON_OBJECT = "no_json_object"
    NO_STREAM_OPTIONS = "no_stream_options"
    NO_STREAM = "no_stream"
    NO_NAMED_TOOL = "no_named_tool"
    NO_TOOL_CHOICE = "no_tool_choice"
    NO_TOOLS = "no_tools"
    TOOLS_NEED_NO_REASONING = "tools_need_no_reasoning"
    NO_SYSTEM_ROLE = "no_system_role"
    NO_MAX_TOKENS = "no_max_tokens"
    NO_TOKEN_CAP = "no_token_cap"


# In order: the words of a refusal, and the quirks to try for it.
REMEDIES = [
    (r"failed_generation", [Quirk.NO_TOOLS, Quirk.NO_JSON_SCHEMA, Quirk.NO_JSON_OBJECT]),
    (r"stream_options|include_usage", [Quirk.NO_STREAM_OPTIONS]),
    (r"max_(completion_)?tokens", [Quirk.NO_MAX_TOKENS, Quirk.NO_TOKEN_CAP]),
    (r"reasoning_effort", [Quirk.TOOLS_NEED_NO_REASONING]),
    (
        r"response.?format|json.?(schema|object|mode)|structured|grammar|schema",
        [Quirk.NO_JSON_SCHEMA, Quirk.NO_JSON_OBJECT],
    ),
    (r"tool.choice", [Quirk.NO_NAMED_TOOL, Quirk.NO_TOOL_CHOICE]),
    (r"\bstream", [Quirk.NO_STREAM]),
    (r"tool|function", [Quirk.NO_TOOLS]),
    (r"system (role|message|prompt)|developer instruction|roles must alternate", [Quirk.NO_SYSTEM_ROLE]),
    (
        r"invalid argument|bad request|invalid request|(unsupported|unknown|invalid) (parameter|field)|extra inputs",
        [Quirk.NO_JSON_SCHEMA, Quirk.NO_JSON_OBJECT, Quirk.NO_STREAM_OPTIONS, Quirk.NO_TOOLS],
    ),
]
# Statuses with which endpoints refuse the form of a request, rather than its key or its timing.
FORM_REFUSALS = {200, 400, 404, 415, 422, 500, 501}
TOO_LONG = re.compile(r"context.(length|size|window)|too long|too many tokens", re.IGNORECASE)


def remembered(endpoint: Endpoint) -> frozenset[str]:
    rows = LearnedQuirks.objects.filter(
        base_url=endpoint.base_url, model=endpoint.model, learned_at__gt=timezone.now() - REMEMBERED_FOR
    )
    return frozenset(rows.values_list("quirks", flat=True).first() or ())


def remember(endpoint: Endpoint, quirks: frozenset[str]) -> None:
    LearnedQuirks.objects.update_or_create(
        base_url=endpoint.base_url, model=endpoint.model, defaults={"quirks": sorted(quirks)}
    )


def step_down(prompt: Prompt, quirks: frozenset[str], refusal: EndpointRefused) -> frozenset[str] | None:
    """The next form to try, or `None` if the refusal is not about the form."""
    if refusal.endpoint_status not in FORM_REFUSALS or TOO_LONG.search(refusal.explanation):
        return None
    refused = request_body(prompt, quirks)
    named = (
        quirk for words, tries in REMEDIES if re.search(words, refusal.explanation, re.IGNORECASE) for quirk in tries
    )
    return next((quirks | {quirk} for quirk in named if request_body(prompt, quirks | {quirk}) != refused), None)


def is_passing(refusal: EndpointRefused) -> bool:
    """A slip by the model, or a fault in the server, says nothing about what the next call may ask for."""
    return refusal.endpoint_status == 500 or "failed_generation" in refusal.explanation


def request_body(prompt: Prompt, quirks: frozenset[str]) -> Json:
    turns, body, schema = list(prompt.turns), _stream_options(quirks), prompt.schema
    if _uses_native_tools(prompt, quirks):
        # A grammar for the answer would leave the model no way to call them, and several providers refuse the pair.
        body, schema = body | _tool_options(prompt, quirks), None
    if prompt.tools and "tool_choice" not in body:
        # Even beside native tools, since a chat template that knows no tools drops them without a word.
        turns.append(Turn("system", tools_in_words(prompt)))
    if schema:
        body |= _format_options(
            schema_with_tools(schema, prompt.tools, prompt.forced_tool) if prompt.tools else schema, quirks
        )
    if prompt.max_tokens and Quirk.NO_TOKEN_CAP not in quirks:
        body["max_completion_tokens" if Quirk.NO_MAX_TOKENS in quirks else "max_tokens"] = prompt.max_tokens
    return body | {"messages": alternating(turns, system_role="user" if Quirk.NO_SYSTEM_ROLE in quirks else "system")}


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
        return {"response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}}
    return {} if Quirk.NO_JSON_OBJECT in quirks else {"response_format": {"type": "json_object"}}


def _tool_options(prompt: Prompt, quirks: frozenset[str]) -> Json:
    options: Json = {"tools": [{"type": "function", "function": vars(tool)} for tool in prompt.tools]}
    if Quirk.TOOLS_NEED_NO_REASONING in quirks:
        options["reasoning_effort"] = "none"
    if prompt.forced_tool and Quirk.NO_TOOL_CHOICE not in quirks:
        named = {"type": "function", "function": {"name": prompt.forced_tool}}
        options["tool_choice"] = "required" if Quirk.NO_NAMED_TOOL in quirks else named
    return options


def alternating(turns: Sequence[Turn], *, system_role: str) -> list[Json]:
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
