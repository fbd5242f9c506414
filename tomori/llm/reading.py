"""Reads text, reasoning, tool calls and usage out of whatever shape an endpoint sends."""

import itertools
import json
import re
from dataclasses import dataclass, field
from typing import Any

from django.utils.html import strip_tags
from django.utils.translation import gettext as _
from pydantic_core import from_json

from tomori.llm.calls import Json, ModelError, ToolCall
from tomori.parsers import read_json
from tomori.text import storable

MAX_TOKENS = 10**9
# Bounds the time spent looking for JSON in an answer that is mostly braces.
MAX_JSON_STARTS = 200
THINKING_OPENS = re.compile(r"\s*<(think|thinking|thought|reasoning)>")


def _dict(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "".join(_text(_dict(part).get("text")) for part in value)
    return value if isinstance(value, str) else ""


@dataclass
class Draft:
    """An answer as it arrives. One thread adds to it while another may read it."""

    # Whether the model began to work, which is when a call starts to cost.
    accepted: bool = False
    finish_reason: str = ""
    content: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[dict[str, Any]] = field(default_factory=list)
    usage: Json = field(default_factory=dict)

    def add(self, chunk: Any, *, whole: bool = False) -> None:
        chunk = _dict(chunk)
        self.usage = _dict(chunk.get("usage")) or _dict(_dict(chunk.get("x_groq")).get("usage")) or self.usage
        choice = _dict(next(iter(_list(chunk.get("choices"))), None))
        if whole and not choice:
            raise ModelError(
                _("The endpoint's answer is not a chat completion. Check its address, which usually ends in /v1.")
            )
        if choice.get("error"):
            raise ModelError(f"{_('The endpoint reported an error:')} {storable(explanation_in(choice))[:600]}")
        self.accepted = True
        self.finish_reason = _text(choice.get("finish_reason")) or ("stop" if whole else self.finish_reason)
        part = _dict(choice.get("delta")) or _dict(choice.get("message"))
        self.content.append(_text(part.get("content")) or _text(part.get("refusal")))
        self.reasoning.append(_reasoning_in(part))
        for call in _list(part.get("tool_calls")):
            self._add_call(_dict(call))

    def _add_call(self, delta: Json) -> None:
        function, index = _dict(delta.get("function")), delta.get("index")
        name, arguments = _text(function.get("name")), function.get("arguments") or ""
        # Without an index, a name starts a new call and anything else continues the last.
        call = next((each for each in reversed(self.calls) if each["index"] == index), None)
        if call is None or (name and call["name"] and (index is None or delta.get("id") not in (None, "", call["id"]))):
            self.calls.append(call := {"index": index, "id": delta.get("id"), "name": "", "arguments": ""})
        call["name"] = call["name"] or name
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def text_and_reasoning(self) -> tuple[str, str]:
        text, inline = split_thinking("".join(self.content))
        return storable(text.strip()), storable(("".join(self.reasoning) or inline).strip())

    def tool_calls(self) -> list[ToolCall]:
        # No arguments at all means an empty object only if the model was allowed to finish.
        return [
            ToolCall(
                storable(call["name"]),
                read_arguments(call["arguments"]) if call["arguments"] or not self.cut_off else None,
            )
            for call in self.calls
        ]

    @property
    def cut_off(self) -> bool:
        return self.finish_reason in ("", "length")

    def reported_tokens(self) -> tuple[int, int] | None:
        counts = [self.usage.get("prompt_tokens"), self.usage.get("completion_tokens")]
        sound = [count for count in counts if type(count) is int and 0 <= count <= MAX_TOKENS]
        return (sound[0], sound[1]) if len(sound) == 2 and any(sound) else None


def _reasoning_in(part: Json) -> str:
    details = (_dict(detail) for detail in _list(part.get("reasoning_details")))
    return (
        _text(part.get("reasoning_content"))
        or _text(part.get("reasoning"))
        or "".join(_text(detail.get("text") or detail.get("summary")) for detail in details)
        or "".join(_text(_dict(piece).get("thinking")) for piece in _list(part.get("content")))
    )


def split_thinking(content: str) -> tuple[str, str]:
    """The answer, and the reasoning written before it. Either tag may be missing."""
    if opener := THINKING_OPENS.match(content):
        thinking, _tag, text = content[opener.end() :].partition(f"</{opener[1]}>")
        return text, thinking
    thinking, tag, text = content.partition("</think>")
    # An answer that is itself JSON may mention the tag in one of its strings.
    return (text, thinking) if tag and not content.lstrip().startswith(("{", "```")) else (content, "")


def read_arguments(value: Any) -> Json | None:
    try:
        parsed = read_json(value.strip() or "{}") if isinstance(value, str) else value
    except ValueError:
        return None
    return parsed if isinstance(parsed, dict) else None


def json_objects(text: str) -> list[tuple[Json, int, int]]:
    """Each outermost JSON object in the text, fenced or in prose, with where it starts and ends."""
    decoder, found, end = json.JSONDecoder(strict=False), [], 0
    for opening in itertools.islice(
        (match for match in re.finditer(r'\{\s*"', text) if match.start() >= end), MAX_JSON_STARTS
    ):
        try:
            value, end = decoder.raw_decode(text, opening.start())
            found.append((read_json(json.dumps(value)), opening.start(), end))
        except json.JSONDecodeError as error:
            # The finished parts of an object that was cut off are not answers of their own.
            end = error.pos
        except (ValueError, RecursionError):
            continue
    return found


def reasoning_field(text: str) -> str:
    """The `reasoning` of a JSON answer that is still arriving."""
    try:
        return storable(
            _text(_dict(from_json(text[text.index("{") :], allow_partial="trailing-strings")).get("reasoning"))
        )
    except ValueError:
        return ""


def explanation_in(body: Any) -> str:
    """An endpoint's own words about its error."""
    if isinstance(body, list):
        return "; ".join(filter(None, map(explanation_in, body[:5])))
    if isinstance(body, dict):
        words = next(filter(None, (explanation_in(body.get(key)) for key in ("error", "message", "detail", "msg"))), "")
        # OpenRouter's own message is generic, and keeps the provider's beside it.
        return " ".join(filter(None, [words or json.dumps(body), _text(_dict(body.get("metadata")).get("raw"))]))
    if isinstance(body, str):
        return " ".join((strip_tags(body[:4000]) if body.lstrip().startswith("<") else body).split())
    return ""


def model_names(document: Any) -> list[str]:
    entries = _list(document) or _list(_dict(document).get("data")) or _list(_dict(document).get("models"))
    names = (_text(entry) or _text(_dict(entry).get("id") or _dict(entry).get("name")) for entry in entries)
    return sorted({storable(name.removeprefix("models/")) for name in names if 0 < len(name) <= 200})
