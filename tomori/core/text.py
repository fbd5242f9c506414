import re
from typing import TYPE_CHECKING, TypeAlias

from django.utils.formats import number_format

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise
else:
    StrOrPromise = str

# A string, or a lazy string that is translated when it is shown.
Label: TypeAlias = StrOrPromise

# PostgreSQL refuses NUL, and half a surrogate pair cannot be encoded at all.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def grouped(number: int) -> str:
    """In the reader's language: to a French or Brazilian reader, 24,000 is twenty-four."""
    return number_format(number, force_grouping=True)


def printable(text: str) -> str:
    """For a terminal, which would obey the codes in a model's or an endpoint's words."""
    return "".join(each if each.isprintable() else " " for each in text)
