"""Reads text, reasoning, tool calls and usage out of whatever shape an endpoint sends."""

import itertools
import json
import re
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from pydantic_core import from_json

from tomori.core.parsers import read_json
from tomori.core.text import storable
from tomori.llm.calls import Json, ModelError, ToolCall
from tomori.llm.inline_reasoning import split_reasoning
from tomori.llm.refusals import refusal_from

MAX_TOKENS = 10**9
# Bounds the time spent looking for JSON in an answer that is mostly braces.
MAX_JSON_STARTS = 200
# Any other reason, or none, means that the model was stopped: by a cap, a filter, a fault or a lost connection.
FINISHED = {"stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence", "tool_use"}
REACHED_CAP = {"length", "max_tokens"}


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
    fingerprint: str = ""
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
            raise refusal_from(200, choice["error"])
        self.accepted = True
        self.fingerprint = _text(chunk.get("system_fingerprint")) or self.fingerprint
        self.finish_reason = _text(choice.get("finish_reason")).lower() or ("stop" if whole else self.finish_reason)
        part = _dict(choice.get("delta")) or _dict(choice.get("message"))
        is_last, is_message = bool(choice.get("finish_reason")), not choice.get("delta")
        text = _text(part.get("content")) or _text(part.get("refusal"))
        self.content = _extended(self.content, text, may_repeat=is_message or (is_last and len(self.content) > 1))
        self.reasoning = _extended(self.reasoning, _reasoning_in(part), may_repeat=is_message)
        if is_message and is_last and part.get("tool_calls"):
            self.calls = []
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
        piece = arguments if isinstance(arguments, str) else json.dumps(arguments)
        # Some endpoints send {} before or after the arguments, or send them again whole.
        if piece.startswith("{") and call["arguments"].endswith("}") and read_arguments(call["arguments"]) is not None:
            call["arguments"] = call["arguments"] if piece == "{}" else piece
        else:
            call["arguments"] += piece

    def text_and_reasoning(self) -> tuple[str, str]:
        text, inline = split_reasoning("".join(self.content))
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
        return self.finish_reason not in FINISHED

    @property
    def reasoning_reached_cap(self) -> bool:
        """Some endpoints return no reasoning, and only count its tokens."""
        text, reasoning = self.text_and_reasoning()
        counted = _dict(self.usage.get("completion_tokens_details")).get("reasoning_tokens")
        hidden = (self.reported_tokens() or (0, 0))[1] > _count(self.usage.get("completion_tokens"))
        return self.finish_reason in REACHED_CAP and bool(reasoning or counted or hidden or not (text or self.calls))

    def reported_tokens(self) -> tuple[int, int] | None:
        counts = [self.usage.get("prompt_tokens"), self.usage.get("completion_tokens", 0)]
        if not any(counts) or list(map(_count, counts)) != counts:
            return None
        asked, written = map(_count, counts)
        # Gemini counts its reasoning in the total alone.
        return asked, max(written, _count(self.usage.get("total_tokens")) - asked)


def _count(value: Any) -> int:
    return value if type(value) is int and 0 <= value <= MAX_TOKENS else 0


def _extended(pieces: list[str], piece: str, *, may_repeat: bool) -> list[str]:
    """Some endpoints end a stream by sending the whole text again."""
    if may_repeat and piece.strip() and piece.strip().startswith("".join(pieces).strip()):
        return [piece]
    if piece:
        pieces.append(piece)
    return pieces


def _reasoning_in(part: Json) -> str:
    details = (_dict(detail) for detail in _list(part.get("reasoning_details")))
    return (
        _text(part.get("reasoning_content"))
        or _text(part.get("reasoning"))
        or "".join(_text(detail.get("text") or detail.get("summary")) for detail in details)
        or "".join(_text(_dict(piece).get("thinking")) for piece in _list(part.get("content")))
    )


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


def partial_object(text: str) -> Json:
    """As much as has arrived of a JSON answer."""
    try:
        return _dict(from_json(text[text.index("{") :], allow_partial="trailing-strings"))
    except ValueError:
        return {}


def reasoning_field(text: str) -> str:
    """The `reasoning` of a JSON answer that is still arriving."""
    return storable(_text(partial_object(text).get("reasoning")))


def model_names(document: Any) -> list[str]:
    entries = _list(document) or _list(_dict(document).get("data")) or _list(_dict(document).get("models"))
    names = (_text(entry) or _text(_dict(entry).get("id") or _dict(entry).get("name")) for entry in entries)
    return sorted({storable(name.removeprefix("models/")) for name in names if 0 < len(name) <= 200})
