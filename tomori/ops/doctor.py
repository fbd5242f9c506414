"""`tomori doctor` runs the `checkups` that each app lists in its `checkups.py`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from tomori.core.masking import mask
from tomori.core.offers import collect


@dataclass(frozen=True)
class Finding:
    """`off` is for something optional that is not set up. Unless it is `ok`, the text says what to do."""

    subject: str
    verdict: Literal["ok", "off", "failed"]
    text: str

    def __str__(self) -> str:
        return mask(f"{self.verdict.upper():7}{self.subject}: {' '.join(self.text.split())}")


Checkup = Callable[[], Iterable[Finding]]


def examine() -> Iterator[Finding]:
    checkups: list[Checkup] = collect("checkups", "checkups")
    for checkup in checkups:
        try:
            yield from checkup()
        except Exception as error:
            # One broken part, usually the database, must not hide what can be said about the others.
            subject = checkup.__name__.removeprefix("check_").capitalize()
            yield Finding(subject, "failed", f"Could not be checked ({error}). Fix what failed above first.")
