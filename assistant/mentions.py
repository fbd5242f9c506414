"""Discord links a channel as <#123> and a role as <@&123>. The model reads and writes those with names for ids."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from graphs.document.fields import BadValue
from graphs.document.graph import Graph
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.value_fields import BY_SIGIL

MENTION = re.compile(r"<(#|@&)([0-9]{1,19})>")
NAMED_MENTION = re.compile(r"<(#|@&)(?![0-9]+>)([^<>{}\n]{1,100})>")
# No valid answer is nested deeper, and a model may send any depth.
MAX_DEPTH = 8
# A limit, since each name is compared with all of the server's names and an answer may hold thousands.
MAX_NAMES = 200


def with_texts_changed(value: Any, change: Callable[[str], str], depth: int = MAX_DEPTH) -> Any:
    """A field may hold a list, and a list may hold objects."""
    if isinstance(value, list) and depth:
        return [with_texts_changed(each, change, depth - 1) for each in value]
    if isinstance(value, dict) and depth:
        return {key: with_texts_changed(each, change, depth - 1) for key, each in value.items()}
    return change(value) if isinstance(value, str) else value


def scalars_in(value: Any, depth: int = MAX_DEPTH) -> Iterator[str]:
    if not isinstance(value, list | dict):
        yield str(value)
    elif depth:
        for each in value.values() if isinstance(value, dict) else value:
            yield from scalars_in(each, depth - 1)


def with_names_in_mentions(value: Any, scope: Scope) -> Any:
    """A mention keeps its id if its name would not resolve to the same role or channel."""

    def named(mention: re.Match[str]) -> str:
        written = f"<{mention[1]}{BY_SIGIL[mention[1][0]].for_model(mention[2], scope)}>"
        return written if NAMED_MENTION.fullmatch(written) else mention[0]

    return with_texts_changed(value, lambda text: MENTION.sub(named, text))


def with_ids_in_mentions(value: Any, scope: Scope) -> Any:
    """A name that the server lacks stays, for `unknown_mention_problems` to report."""
    found: dict[str, list[int]] = {}

    def numbered(mention: re.Match[str]) -> str:
        if mention[0] not in found and len(found) < MAX_NAMES:
            found[mention[0]] = BY_SIGIL[mention[1][0]].ids_named(mention[2], scope)
        ids = found.get(mention[0], [])
        return f"<{mention[1]}{ids[0]}>" if len(ids) == 1 else mention[0]

    return with_texts_changed(value, lambda text: NAMED_MENTION.sub(numbered, text))


def changed_texts(screen: Graph, proposed: Graph) -> Iterator[tuple[str, str, str]]:
    """Each new or changed value, or entry of a list, with its card's id and its field."""
    for card in proposed.cards:
        before = screen.by_id[card.id].fields if card.id in screen.by_id else {}
        for name, value in card.fields.items():
            kept = set(scalars_in(before.get(name)))
            yield from ((card.id, name, text) for text in scalars_in(value) if text not in kept)


def unknown_mention_problems(screen: Graph, proposed: Graph, scope: Scope) -> Iterator[Problem]:
    texts = changed_texts(screen, proposed)
    left = ((card_id, field, *each) for card_id, field, text in texts for each in NAMED_MENTION.findall(text))
    for card_id, field, sigil, name in islice(left, MAX_NAMES):
        try:
            BY_SIGIL[sigil[0]].clean(name, scope)
        except BadValue as error:
            yield Problem(error.code, str(error), card_id, field)
