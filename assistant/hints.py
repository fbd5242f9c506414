"""Points a small model at the cards that a request's words suggest. It overlooks them in a long list."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache

from django.conf import settings
from django.utils import translation

from graphs.catalogue import card_types_for
from graphs.document import Json, Kind
from graphs.server_fields import ServerField

MAX_TYPES = 5
MAX_ON_SCREEN = 3
# So that "boosters" finds "boost", in any language with endings.
STEM_LETTERS = 5


def hints(request: str, kind: Kind, screen: list[Json], server: Json) -> Iterator[str]:
    """Lines for the prompt. `screen` and `server` are as the model is shown them."""
    asked, names = _stems(request), _names(kind)
    # An id is free text, and these lines are outside the block of data.
    types = {
        card["id"]: card["type"] for card in screen if re.fullmatch("c[0-9]+", card["id"]) and card["type"] in names
    }
    described = {card["id"]: names[card["type"]] | _stems(_values(card)) for card in screen if card["id"] in types}
    if ids := _best(asked, described, MAX_ON_SCREEN):
        yield "Cards on screen that it may ask to change or remove: " + ", ".join(
            f"{each} ({types[each]})" for each in ids
        )
        asked = asked.difference(*(described[each] for each in ids))
    # A card that needs a role or a channel fits only if the request names one.
    text = request.casefold()
    unnamed = {each for each in ("role", "channel") if not any(name.casefold() in text for name in server[f"{each}s"])}
    fitting = {each.type: names[each.type] for each in card_types_for(kind) if not unnamed & _needs(each.fields)}
    if found := _best(asked, fitting, MAX_TYPES):
        yield f"Cards that may fit: {', '.join(found)}"


def _best(asked: set[str], candidates: dict[str, set[str]], count: int) -> list[str]:
    """In the order given. A word counts for less the more candidates have it."""
    shared_by = Counter(stem for stems in candidates.values() for stem in stems)
    scores = {name: sum(1 / shared_by[stem] for stem in stems & asked) for name, stems in candidates.items()}
    best = sorted(filter(scores.__getitem__, scores), key=lambda name: -scores[name])[:count]
    return [name for name in candidates if name in best]


def _needs(fields: Json) -> set[str]:
    return {field.kind for field in fields.values() if isinstance(field, ServerField)}


def _values(card: Json) -> str:
    return json.dumps(list(card["fields"].values()), ensure_ascii=False)


@cache
def _names(kind: Kind) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {each.type: set() for each in card_types_for(kind)}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            for each in card_types_for(kind):
                names[each.type] |= _stems(str(each.label))
    return names


def _stems(text: str) -> set[str]:
    """Short words are left out, unless they are numbers or in capitals, as XP and DM are."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return {word.casefold()[:STEM_LETTERS] for word in re.findall(r"[^\W\d_]{4,}|\b[A-Z]{2,3}\b|\d+", plain)}
