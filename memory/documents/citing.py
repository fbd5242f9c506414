"""Names the documents that an answer drew on. The links are ours, since models miscopy and invent addresses."""

from collections.abc import Sequence
from urllib.parse import quote

from memory.documents.excerpts import Excerpt
from memory.relevance import terms_of
from tomori.discord.markdown import escape_name

# A small model often answers from an excerpt without writing its mark.
TERMS_THAT_SHOW_USE = 3


def citations_for(answer: str, question: str, excerpts: Sequence[Excerpt]) -> list[str]:
    added = set(terms_of(answer)).difference(terms_of(question)) if excerpts else set()
    return [
        " ".join(filter(None, [f"\\[{number}\\]", escape_name(" ".join(each.title.split())), _linked(each.link)]))
        for number, each in enumerate(excerpts, 1)
        if f"[{number}]" in answer or len(added.intersection(terms_of(each.text))) >= TERMS_THAT_SHOW_USE
    ]


def _linked(address: str) -> str:
    """The brackets stop Discord from adding a preview."""
    return f"<{quote(address, safe='%/:?#&=+,;@!$')[:1500]}>" if address else ""
