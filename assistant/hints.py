"""Points a small model at the cards that a request's words suggest. It often overlooks them in the catalogue."""

import re
import unicodedata
from collections import Counter
from functools import cache

from django.conf import settings
from django.utils import translation

from graphs.catalogue import card_types_for
from graphs.document import Kind

MAX_HINTS = 5
# So that "boosters" finds "boost", in any language with endings.
STEM_LETTERS = 5


def hint(request: str, kind: Kind) -> list[str]:
    """A line for the prompt, or none."""
    cards = likely_cards(request, kind)
    return [f"Cards that may fit: {', '.join(cards)}"] if cards else []


def likely_cards(request: str, kind: Kind) -> list[str]:
    """A word counts for less the more cards have it in their names."""
    asked, names = _stems(request), _names(kind)
    shared_by = Counter(stem for stems in names.values() for stem in stems)
    scores = {card_type: sum(1 / shared_by[stem] for stem in stems & asked) for card_type, stems in names.items()}
    best = sorted(filter(scores.__getitem__, scores), key=lambda card_type: -scores[card_type])[:MAX_HINTS]
    return [card_type for card_type in names if card_type in best]


@cache
def _names(kind: Kind) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {each.type: set() for each in card_types_for(kind)}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            for each in card_types_for(kind):
                names[each.type] |= _stems(str(each.label))
    return names


def _stems(text: str) -> set[str]:
    """Short words are left out, unless they are in capitals, as XP and DM are."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return {word.casefold()[:STEM_LETTERS] for word in re.findall(r"[^\W\d_]{4,}|\b[A-Z]{2,3}\b", plain)}
