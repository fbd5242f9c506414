"""Finds the members, channels or servers that a person's words name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping


def words_of(text: str) -> list[str]:
    """Case, accents and punctuation do not count, so “Général chat” is #general-chat."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", plain.casefold())


def named_in(text: str, names: Mapping[int, Iterable[str]]) -> list[int]:
    """The ids whose number, or one of whose names, is in the text. “Moon Base 2” does not also name “Moon Base”."""
    words = words_of(text)
    if by_id := [
        key for key in dict.fromkeys(int(word) for word in words if re.fullmatch("[0-9]{1,19}", word)) if key in names
    ]:
        return by_id
    said = f" {' '.join(words)} "
    phrases = ((key, f" {' '.join(words_of(name))} ") for key, each in names.items() for name in each)
    found = [(key, phrase) for key, phrase in phrases if phrase.strip() and phrase in said]
    longest = [key for key, phrase in found if not any(phrase != other and phrase in other for _key, other in found)]
    return list(dict.fromkeys(longest))
