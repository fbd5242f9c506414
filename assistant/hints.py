"""Points a small model at the cards that a request's words suggest, since it overlooks them in a long list."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from django.conf import settings
from django.utils import translation

from assistant.compact import data
from graphs.document.graph import Json
from graphs.document.server_fields import ServerField
from graphs.language.catalogue import CardType, card_types

MAX_TYPES = 5
MAX_IN_PART = 8
# So that "boosters" finds "boost", in any language with endings.
STEM_LETTERS = 5


def hints(request: str, described: Sequence[type[CardType]], screen: list[Json], server: Json) -> Iterator[str]:
    """Lines for the prompt. `screen` and `server` are as the model is shown them."""
    asked = _stems(request)
    parts = {part[0]["id"]: part for part in _parts(screen)}
    stems = {first: set().union(*map(_card_stems, part)) for first, part in parts.items()}
    for first in _best(asked, stems, 1):
        asked -= stems[first]
        if len(parts) > 1 and len(parts[first]) <= MAX_IN_PART:
            yield data("graph on screen, the part that the request seems to be about", {"cards": parts[first]})
    # A card that needs a role or a channel fits only if the request names one.
    text = request.casefold()
    names = {each: [*server[f"{each}s"], *server.get(f"{each}s_only_to_check", ())] for each in ("role", "channel")}
    unnamed = {each for each in names if not any(name.casefold() in text for name in names[each])}
    fitting = {each.type: set().union(*_labels(each.type)) for each in described if not unnamed & _needs(each.fields)}
    if found := _best(asked, fitting, MAX_TYPES):
        yield f"Cards that may fit: {', '.join(found)}"


def is_named_in(request: str, card_type: type[CardType]) -> bool:
    """Whether the request has the card's type, or every word of its label in one of the dashboard's languages."""
    asked = _stems(request)
    return card_type.type in request or any(label and label <= asked for label in _labels(card_type.type))


def plain(text: str) -> str:
    return _without_accents(text).casefold()


def _best(asked: set[str], candidates: dict[str, set[str]], count: int) -> list[str]:
    """The `count` best matches, in their original order. A word counts for less the more candidates have it."""
    shared_by = Counter(stem for stems in candidates.values() for stem in stems)
    scores = {name: sum(1 / shared_by[stem] for stem in stems & asked) for name, stems in candidates.items()}
    best = sorted(filter(scores.__getitem__, scores), key=lambda name: -scores[name])[:count]
    return [name for name in candidates if name in best]


def _needs(fields: Json) -> set[str]:
    return {field.kind for field in fields.values() if isinstance(field, ServerField) and field.required}


def _parts(screen: list[Json]) -> list[list[Json]]:
    """The cards, grouped by the first card of their path."""
    sources = {card["id"]: card.get("after", "").partition(",")[0].partition(".")[0] for card in screen}
    parts = defaultdict(list)
    for card in screen:
        first, seen = card["id"], set()
        while sources[first] in sources and first not in seen:
            seen.add(first)
            first = sources[first]
        parts[first].append(card)
    return list(parts.values())


def _card_stems(card: Json) -> set[str]:
    labels = _labels(card["type"]) if card["type"] in card_types() else []
    return _stems(json.dumps(list(card["fields"].values()), ensure_ascii=False)).union(*labels)


@cache
def _labels(card_type: str) -> list[set[str]]:
    """The stems of the card's label in each language."""
    labels = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            labels.append(_stems(str(card_types()[card_type].label)))
    return labels


def _stems(text: str) -> set[str]:
    """Short words are left out, unless they are numbers or in capitals, as XP and DM are."""
    words = re.findall(r"[^\W\d_]{4,}|\b[A-Z]{2,3}\b|\d+", _without_accents(text))
    return {word.casefold()[:STEM_LETTERS] for word in words}


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
