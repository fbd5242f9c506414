"""Puts someone's words into Discord's Markdown so that they show as typed, and bring no markup or mention into effect.

A backslash does that in ordinary text. Inside code or a link it would show, so each has a rule of its own.
"""

import re
from collections.abc import Iterator
from urllib.parse import quote

ZERO_WIDTH_SPACE = "\u200b"
ROOM_TO_CLOSE = 12
BACKTICK_LOOKALIKE = "ˋ"

_MARKUP = re.compile(r"[\\*_~`|<>\[\]#@]|:(?=//)")
_LIST_ITEM = re.compile(r"^ *(?:(?=-)|\d+(?=\. ))", re.MULTILINE)
_ADDRESS = r"https?://[\w-][\w.-]+(?::\d+)?"
# Discord ends a link at white space, and leaves out the punctuation before that.
_LINK = re.compile(rf"""<({_ADDRESS}(?:[/?#][^\s<>]*)?)>|({_ADDRESS}(?:[/?#]\S*?)?)([.,:;!?"')\]]{{0,8}})(?!\S)""")
_ESCAPE_OR_CODE = re.compile(r"\\.|(?<!`)(```|``|`)(?:.*?[^`])\1(?!`)", re.DOTALL)
_OPEN_LINK = re.compile(r"(?P<masked>(?<!\\)\]\(<?)[^\s)>]*\Z|https?://[^\s<>)]*\Z")
_PAIRED = "*_~|"


def escape_name(name: str) -> str:
    """A name is never a link, even where it looks like one."""
    return _LIST_ITEM.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", name))


def escape(text: str, *, before: str = "") -> str:
    """For ordinary text. An address stays a working link. `before` is the Markdown that it will follow."""
    parts, position, open_markers = [], 0, _open_markers(before)
    for link in _LINK.finditer(text):
        address = _encoded(link[1] or link[2], open_markers)
        # Discord hides the inner brackets, and needs them to see where the link ends.
        parts += [escape_name(text[position : link.start()]), rf"\<<{address}>\>" if link[1] else address + link[3]]
        position = link.end()
    return "".join([*parts, escape_name(text[position:])])


def code_spans(markdown: str) -> list[tuple[range, str]]:
    """Where each piece of code is, and the backticks that enclose it."""
    return [(range(*found.span()), found[1]) for found in _ESCAPE_OR_CODE.finditer(markdown) if found[1]]


def escape_in_code(text: str, fence: str, *, before: str) -> str:
    if fence == "`":
        text = text.replace("`", BACKTICK_LOOKALIKE)
    else:
        text = text.replace("`", f"{ZERO_WIDTH_SPACE}`{ZERO_WIDTH_SPACE}")
    if before.endswith("```") and "\n" in text:
        # Discord would take the first line for the name of a language.
        text = ZERO_WIDTH_SPACE + text
    # With nothing between them, the backticks would pair up with others.
    return text or ZERO_WIDTH_SPACE


def ends_in_link(markdown: str) -> bool:
    return bool(_OPEN_LINK.search(markdown))


def escape_in_link(text: str, *, before: str) -> str:
    """Percent-encodes only what would end the link, or the query's value."""
    link = _OPEN_LINK.search(before)
    assert link
    if not re.search("https?://", link[0] + text[:8]):
        # Discord makes no link of this, and reads it as ordinary text.
        return escape_name(text)
    unsafe = ("()" if link["masked"] else "") + ("&#+" if "?" in link[0] else "")
    return _encoded(text, unsafe + _open_markers(before[: link.start()]))


def split(markdown: str, limit: int) -> Iterator[str]:
    """Parts of at most `limit` characters. Code, a spoiler or bold text is closed at a cut, and reopened."""
    while len(markdown) > limit:
        end = limit - ROOM_TO_CLOSE
        cut = next((at for space in "\n " if (at := markdown.rfind(space, end // 2, end)) > 0), end)
        # Not between a backslash and what it escapes, nor inside a pair of markers.
        while cut > end // 2 and markdown[cut - 1] in "\\`" + _PAIRED and not markdown[cut].isspace():
            cut -= 1
        cut -= (cut - len(markdown[:cut].rstrip("\\"))) % 2
        span, fence = next(
            ((span, fence) for span, fence in code_spans(markdown) if cut - 1 in span and cut in span), (None, "")
        )
        live = _without_code_and_links(markdown[: span.start if span else cut])
        opening = [pair for pair in ("||", "**", "__", "~~") if live.count(pair) % 2] + [fence]
        yield markdown[:cut] + "".join(reversed(opening))
        rest = markdown[cut + markdown[cut].isspace() :]
        markdown = "".join(opening) + ("\n" if fence == "```" else "") + rest
    yield markdown


def _without_code_and_links(markdown: str) -> str:
    return re.sub(r"https?://[^\s|]*", "", _ESCAPE_OR_CODE.sub("", markdown))


def _open_markers(markdown: str) -> str:
    """Markup means nothing inside a link, except that it can close what was opened before the link."""
    live = _without_code_and_links(markdown)
    return "".join(marker for marker in _PAIRED if len(re.findall(f"[{marker}]+", live)) % 2)


def _encoded(address: str, also: str) -> str:
    def encode(found: re.Match[str]) -> str:
        return quote(found[0], safe="").replace("_", "%5F").replace("~", "%7E")

    return re.sub(rf"[\s<>`\\\[\]{re.escape(also)}]", encode, address)
