"""Reads the tool calls that a model writes into its answer's text, in our shape or in the one it was trained on."""

import ast
import itertools
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tomori.llm.calls import Json, Tool, ToolCall
from tomori.llm.markdown import CODE
from tomori.llm.responses import json_objects, read_arguments

CALL_KEY = "tool_call"
# These two bound the time spent on an answer that is mostly opening tags.
MAX_CALLS = 100
BODY = r"(?P<body>.{0,20000}?)"
NAME = r"(?P<name>[\w.-]{1,100})"
PREFIX = r"(?:\w+:|｜DSML｜)?"

PARAMETERS = re.compile(
    rf"""<{PREFIX}parameter(?:=|\ name=")(?P<key>[\w.-]+)"?[^<>]*>(?P<value>.*?)</{PREFIX}parameter>
    | <arg_key>(?P<glm_key>[\w.-]+)</arg_key>\s*<arg_value>(?P<glm_value>.*?)</arg_value>
    | (?P<gemma_key>\w+):(?:<\|"\|>(?P<gemma_text>.*?)<\|"\|>|(?P<gemma_value>\[[^]]*]|[^,}}]*))""",
    re.DOTALL | re.VERBOSE,
)
# Each is the markup that opens a call, and the rest of that call.
MARKUP = [
    # Qwen3-Coder and Llama
    (r"<function=", rf"{NAME}>{BODY}</function>"),
    # Claude's style, which MiniMax and DeepSeek use too
    (rf"<{PREFIX}invoke name=", rf'"{NAME}">{BODY}</{PREFIX}invoke>'),
    # GLM
    (r"<tool_call>(?=\s*\w)", rf"\s*{NAME}\s*(?=<arg_key>|</tool_call>){BODY}</tool_call>"),
    # Gemma
    (r"<\|tool_call>call:", rf"{NAME}{BODY}<tool_call\|>"),
    # Kimi
    (r"<\|tool_call_begin\|>", rf"(?:functions\.)?{NAME}:\d+<\|tool_call_argument_begin\|>{BODY}<\|tool_call_end\|>"),
    # DeepSeek
    (r"<｜tool▁call▁begin｜>", rf"(?:function<｜tool▁sep｜>)?{NAME}(?:<｜tool▁sep｜>)?{BODY}<｜tool▁call▁end｜>"),
    # gpt-oss
    (r"<\|channel\|>commentary to=", rf"(?:functions\.)?{NAME}.{{0,40}}?<\|message\|>{BODY}(?:<\|call\|>|\Z)"),
    # Mistral
    (r"\[TOOL_CALLS](?=\w)", rf"{NAME}(?:\[ARGS])?{BODY}(?=\[TOOL_CALLS]|\Z)"),
    # Hermes and Qwen, when the JSON inside is broken
    (r"<tool_call>(?=\s*\{)", rf"""\s*\{{\s*["']name["']\s*:\s*["']{NAME}["']{BODY}</tool_call>"""),
]
OPENS_CALLS = (
    rf"<{PREFIX}(?:tool_calls?|function_calls)>|<\|(?:python_tag|tool_calls_section_begin|tool_call_start)\|>"
    r"|<｜tool▁calls▁begin｜>|<\|start\|>assistant|\[TOOL_CALLS]"
)
CLOSES_CALLS = (
    rf"</{PREFIX}(?:tool_calls?|function_calls)>|<\|(?:eom_id|tool_calls_section_end|tool_call_end)\|>"
    r"|<｜tool▁calls▁end｜>"
)
OPENING_WRAPPER = re.compile(rf"(?:(?:{OPENS_CALLS})\s*)+(?:\[\s*)?\Z|^\[\s*\Z", re.MULTILINE)
CLOSING_WRAPPER = re.compile(rf"(?:\s*(?:,(?=\s*\Z)|]))?(?:\s*(?:{CLOSES_CALLS}))*")
LONGEST_WRAPPER = 200
# Llama and Gemma also write calls as Python, on a line of their own.
PYTHON_CALL = re.compile(r"(?:^|(?<=\|>))\[?\w{1,100}\(.{0,20000}\)]?(?=[ \t]*$|<\|)", re.MULTILINE)
UNCLOSED_CALL = re.compile(rf'^\{{ ?"{CALL_KEY}": ?(?P<inner>\{{.{{0,20000}}}})]?[ \t]*$', re.MULTILINE)
INTRODUCES_AN_EXAMPLE = re.compile(
    r"\b(?:ex[ae]mpl[eo]s?|like (?:this|so)|such as|looks?|e\.g|format|comme ceci|ressemble|assim)\b.*:\s*\Z", re.I
)

Tools = Mapping[str, Tool]


@dataclass(frozen=True)
class Span:
    """A part of the text. One without calls is kept as it is, and nothing inside it is a call."""

    start: int
    end: int
    calls: Sequence[ToolCall] = ()
    # What stays in place of the calls.
    rest: str = ""


def calls_in_text(text: str, offered: Sequence[Tool]) -> tuple[str, list[ToolCall]]:
    """The text without the calls and their markup, and those calls."""
    tools = {tool.name: tool for tool in offered}
    finders: list[Callable[[str, Tools], Iterator[Span]]] = [_code, _json, _unclosed_json, _markup, _python]
    spans = sorted((span for find in finders for span in find(text, tools)), key=_outermost_first)
    calls: list[ToolCall] = []
    kept, rests, taken_to, passed = [], [], 0, 0
    for span in spans:
        if span.start < passed:
            continue
        passed = span.end
        if span.calls:
            calls += span.calls
            kept.append(text[taken_to : span.start])
            rests.append(span.rest)
            taken_to = span.end
    if not calls:
        return text, []
    between = [_without_opening(kept[0]), *(_without_opening(_without_closing(each)) for each in kept[1:])]
    return "".join(
        [*itertools.chain(*zip(between, rests, strict=True)), _without_closing(text[taken_to:])]
    ).strip(), calls


def _outermost_first(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def _without_opening(text: str) -> str:
    wrapper = OPENING_WRAPPER.search(text, max(0, len(text) - LONGEST_WRAPPER))
    return text[: wrapper.start()] if wrapper else text


def _without_closing(text: str) -> str:
    return CLOSING_WRAPPER.sub("", text, count=1)


def _code(text: str, tools: Tools) -> Iterator[Span]:
    """Code is shown, except a block that opens or ends the answer and holds nothing but calls of offered tools."""
    for code in itertools.islice(CODE.finditer(text), 100 * MAX_CALLS):
        calls: list[ToolCall] = []
        rest = ""
        if code["fence"] and (code.start() == 0 or code.end() == len(text)):
            inside = re.sub(r"\A```\w*|```\Z", "", code["fence"]).strip()
            rest, calls = calls_in_text(inside, list(tools.values())) if "```" not in inside else ("", [])
            is_example = INTRODUCES_AN_EXAMPLE.search(text, max(0, code.start() - LONGEST_WRAPPER), code.start())
            # What is left of an answer in JSON is still that answer.
            if is_example or any(call.name not in tools for call in calls) or rest[:1] not in ("", "{"):
                calls = []
        yield Span(code.start(), code.end(), calls, rest)


def _json(text: str, tools: Tools) -> Iterator[Span]:
    for value, start, end in json_objects(text):
        inner = value.get(CALL_KEY)
        if isinstance(inner, dict) and _name(inner):
            rest = {key: each for key, each in value.items() if key != CALL_KEY}
            yield Span(start, end, [_call(inner)], json.dumps(rest, ensure_ascii=False) if rest else "")
            continue
        value = value["function"] if isinstance(value.get("function"), dict) else value
        before = text[max(0, start - LONGEST_WRAPPER) : start]
        is_marked = re.search(rf"(?:{OPENS_CALLS})\s*\[?\s*\Z", before)
        # A tool's definition has a description, and its call has none.
        is_bare = _name(value) in tools and "description" not in value and not INTRODUCES_AN_EXAMPLE.search(before)
        yield Span(start, end, [_call(value)] if _name(value) and (is_marked or is_bare) else [])


def _unclosed_json(text: str, tools: Tools) -> Iterator[Span]:
    """Small models often end a call one brace short, or with a bracket in its place."""
    for line in itertools.islice(UNCLOSED_CALL.finditer(text), MAX_CALLS):
        if (inner := read_arguments(line["inner"])) and _name(inner) in tools:
            yield Span(line.start(), line.end(), [_call(inner)])


def _name(value: Json) -> str:
    name: Any = value.get("tool") or value.get("name")
    return name if isinstance(name, str) else ""


def _call(value: Json) -> ToolCall:
    return ToolCall(_name(value), read_arguments(value.get("arguments", value.get("parameters")) or {}))


def _markup(text: str, tools: Tools) -> Iterator[Span]:
    for opening, rest in MARKUP:
        pattern = re.compile(rest, re.DOTALL)
        for start in itertools.islice(re.finditer(opening, text), MAX_CALLS):
            if (found := pattern.match(text, start.end())) and not _is_sound_json(found):
                call = ToolCall(found["name"], _arguments(found["body"], tools.get(found["name"])))
                yield Span(start.start(), found.end(), [call])


def _is_sound_json(found: re.Match[str]) -> bool:
    """Whether the text is valid JSON, which `_json` handles."""
    return found[0].lstrip().startswith("{") and bool(json_objects(found[0]))


def _arguments(body: str, tool: Tool | None) -> Json | None:
    body = re.sub(r"\A```\w*|```\Z", "", body.strip()).strip()
    if (as_json := read_arguments(body)) is not None or not re.match(r"<|\{\w+:", body):
        return as_json
    schemas = tool.parameters.get("properties", {}) if tool else {}
    pairs = ([part for part in found.groups() if part is not None] for found in PARAMETERS.finditer(body))
    return {key: _typed(value.strip(), schemas.get(key, {})) for key, value in pairs} or None


def _typed(value: str, schema: Json) -> Any:
    """Markup gives every value as text."""
    if schema.get("type", "string") == "string":
        return value
    parsed = read_arguments('{"value": ' + value.replace('<|"|>', '"') + "}")
    return parsed["value"] if parsed else value


def _python(text: str, tools: Tools) -> Iterator[Span]:
    for line in itertools.islice(PYTHON_CALL.finditer(text), MAX_CALLS):
        try:
            parsed = ast.parse(line[0], mode="eval").body
            calls = [_python_call(each) for each in (parsed.elts if isinstance(parsed, ast.List) else [parsed])]
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            continue
        if all(call.name in tools for call in calls):
            yield Span(line.start(), line.end(), calls)


def _python_call(node: ast.expr) -> ToolCall:
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name) or node.args:
        raise ValueError("not a call with named arguments")
    arguments = {each.arg: ast.literal_eval(each.value) for each in node.keywords}
    return ToolCall(node.func.id, read_arguments(json.dumps(arguments)))
