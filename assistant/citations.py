"""Turns the marks that tools handed out, such as [3], into links."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

MARKS = re.compile(r"\[([0-9]{1,4}(?:, ?[0-9]{1,4})*)\](?!\()")


def linked(text: str, sources: Sequence[str]) -> str:
    def link(mark: re.Match[str]) -> str:
        numbers = [int(each) for each in mark[1].split(",")]
        if not all(0 < number <= len(sources) for number in numbers):
            return mark[0]
        return " ".join(f"[[{number}]]({sources[number - 1]})" for number in numbers)

    return MARKS.sub(link, text)


def with_links(answer: str, sources: Sequence[str]) -> str:
    """If the answer cites nothing, a link to the whole source is added."""
    text = linked(answer, sources)
    if text != answer or not sources or not answer:
        return text
    return f"{text}\n\n" + linked(_("Read from [1] to [%(last)d].") % {"last": len(sources)}, sources)
