"""Reduces texts to search terms, and ranks them by the terms that they share with a question."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

MAX_TERM_LENGTH = 40
# Thai, Japanese, Chinese and Korean do not set every word off with spaces, so each two characters are a term.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_STOP_WORDS = (
    "about all also am an and any are as at be been but by can could did do does for from get had has have he hello "
    "her here hey hi him his how if in is it its just know me my no not of ok on or our please she so some tell than "
    "thank thanks that the their them then there they this to too us was we were what when where which who why will "
    "with would yes you your "
    "au aux avec bonjour ce ces comment dans de des du elle en est et il je la le les ma merci mes mon ne nous ou par "
    "pas peut peux pour qu quand que quel quelle qui sa salut se ses sont sur ta te tes tu un une vous "
    "ao com como da das dos ela ele em eu meu minha na nao nas nos obrigada obrigado oi ola onde os para pode por "
    "posso qual quando quem sao seu sua tem um uma voce"
)
STOP_WORDS = frozenset(_STOP_WORDS.split())


def terms_of(text: str) -> list[str]:
    """Each once, in order. Case, accents and English endings do not count."""
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))
    return list(dict.fromkeys(_terms(plain)))


def _terms(plain: str) -> Iterator[str]:
    for unspaced, word in _WORD.findall(plain):
        if unspaced:
            yield from (unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1)))
        elif word not in STOP_WORDS and (len(word) > 1 or word.isdigit()):
            yield _stem(word[:MAX_TERM_LENGTH])


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    # It brings the stemmers of every language, which a server that never chats has no need of.
    from snowballstemmer.english_stemmer import EnglishStemmer

    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(EnglishStemmer().stemWord(word))


def weight(count: int, total: int) -> float:
    """Of a term that `count` of `total` texts hold. The rarer it is, the more it says."""
    return math.log(1 + total / count)


def most_relevant(items: Sequence[T], text_of: Callable[[T], str], question: str, limit: int) -> list[T]:
    """In their own order. Of two that are equally relevant, the earlier is kept."""
    if len(items) <= limit:
        return list(items)
    wanted = set(terms_of(question))
    shared = [wanted.intersection(terms_of(text_of(item))) for item in items]
    counts = Counter(term for terms in shared for term in terms)
    scores = [sum(weight(counts[term], len(items)) for term in sorted(terms)) for terms in shared]
    best = sorted(range(len(items)), key=lambda index: -scores[index])[:limit]
    return [items[index] for index in sorted(best)]
