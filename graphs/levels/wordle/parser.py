"""The text of Wordle's shares and recaps. Neither format is documented."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

MAX_GUESSES = 6
FIRST_DAY = date(2021, 6, 19)

# The puzzle's number is written as the player's language writes thousands, and on some days an emoji follows it.
HEADER = re.compile(
    r"(?<![^\W_])wordle[^\S\n]+#?(\d{1,2}(?:[,.'’٬]|[^\S\n])\d{3}|\d{1,5})[^\w\n]{1,16}([1-6X])/6(?![\d/])",
    re.IGNORECASE,
)
# Direction marks and emoji selectors cannot be seen, and differ from one device to the next.
INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\u200b\u200e\u200f\u061c"))
GRID_ROW = re.compile("[🟩🟧🟨🟦⬛⬜]{5,}")
SOLVED_ROW = re.compile("[🟩🟧]{5}")

RECAP_LINE = re.compile(r"^[^\w\n]{0,8}(?::crown: )?([1-6X])/6\**:\** *(.+)$", re.MULTILINE)
MENTION = re.compile(r"<@!?([0-9]{1,19})>")
STREAK = re.compile(r"([0-9]{1,5})[ -]day streak")


@dataclass(frozen=True)
class Share:
    """`guesses` is None for a puzzle that was not solved."""

    puzzle: int
    guesses: int | None


@dataclass(frozen=True)
class Recap:
    """Each score has its players: an account id where the app mentioned them, and else the name that they played under.

    A name that holds " @" looks like two, which only the server's members can tell apart.
    """

    streak: int | None
    results: list[tuple[list[int | str], int | None]]


def puzzle_at(moment: datetime) -> int:
    return (moment.date() - FIRST_DAY).days


def read_shares(text: str) -> list[Share]:
    """Those whose grid, if they have one, agrees with their score."""
    _before, *parts = HEADER.split(text.translate(INVISIBLE))
    return [
        Share(int("".join(filter(str.isdecimal, number))), _guesses(score))
        for number, score, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        if _grid_agrees(_grid_in(rest), _guesses(score))
    ]


def _guesses(score: str) -> int | None:
    return int(score) if score.isdecimal() else None


def _grid_in(text: str) -> list[str]:
    """It ends at the first words after it, which may introduce another game's grid."""
    rows: list[str] = []
    for line in text.splitlines():
        found = GRID_ROW.findall(line)
        if rows and not found and line.strip():
            break
        rows += found
    return rows


def _grid_agrees(rows: list[str], guesses: int | None) -> bool:
    solved = [bool(SOLVED_ROW.fullmatch(row)) for row in rows]
    expected = [False] * (guesses - 1) + [True] if guesses else [False] * MAX_GUESSES
    return not rows or solved == expected


def read_recap(text: str) -> Recap | None:
    results = [(players, _guesses(score)) for score, line in RECAP_LINE.findall(text) if (players := [*_players(line)])]
    streak = STREAK.search(text.partition("\n")[0])
    return Recap(int(streak[1]) if streak else None, results) if results else None


def _players(line: str) -> Iterator[int | str]:
    for word in re.split(r" (?=@\S|<@[!0-9])", line.strip()):
        if mention := MENTION.fullmatch(word.rstrip()):
            yield int(mention[1])
        elif word.startswith("@"):
            yield re.sub(r"\\(\W|_)", r"\1", word[1:])


def texts_in(components: Iterable[dict[str, Any]]) -> Iterator[str]:
    """The app's own share is a text display inside a container."""
    for component in components:
        if content := component.get("content"):
            yield content
        yield from texts_in(component.get("components") or ())
