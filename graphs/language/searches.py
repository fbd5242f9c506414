"""Finds and ranks members. The database knows nothing of what the run has changed so far, so that is added here."""

from collections.abc import Callable, Sequence
from typing import Any

from graphs.document.values import as_number
from graphs.language import facts as known
from graphs.language.comparing import passes
from graphs.language.facts import Fact, Facts, Ranking, Search

# What a member is sorted by, the highest first. None leaves them out.
Score = Callable[[Facts], float | None]


def top_by_xp(search: Search, facts: Facts) -> list[int]:
    return _found(known.TOP_BY_XP, search, facts, known.XP, lambda theirs: theirs[known.XP] or None)


def top_by_value(search: Search, facts: Facts) -> list[int]:
    def score(theirs: Facts) -> float | None:
        return as_number(theirs.stored(search.about).value)

    return _found(known.TOP_BY_VALUE, search, facts, known.MEMBER_VALUE.of(search.about), score)


def holders(search: Search, facts: Facts) -> list[int]:
    def score(theirs: Facts) -> float | None:
        return 1 if theirs.has_role(search.about) else None

    return _found(known.HOLDERS, search, facts, known.HOLDS.of(search.about), score)


def matching(search: Search, facts: Facts) -> list[int]:
    """Only among those whose value is set."""

    def score(theirs: Facts) -> float | None:
        value = theirs.stored(search.about).value
        return 1 if value is not None and passes(search.test, value, search.to, facts[known.TIMEZONE]) else None

    return _found(known.MATCHING, search, facts, known.MEMBER_VALUE.of(search.about), score)


def _found(
    source: Fact[Sequence[tuple[int, float]]], search: Search, facts: Facts, depends_on: Fact[Any], score: Score
) -> list[int]:
    """Of two with the same score, the older account comes first."""
    changed = facts.accounts_with_changed(depends_on)
    wider = search._replace(limit=search.limit + len(changed))
    stored = () if facts.is_cleared_for_everyone(str(search.about)) else facts[source.of(wider)]
    scores = {**dict(stored), **{each: score(facts.about(each)) for each in changed}}
    ordered = sorted((-points, account_id) for account_id, points in scores.items() if points is not None)
    return [account_id for _points, account_id in ordered[: search.limit]]


def rank_by_value(name: str, facts: Facts) -> int | None:
    """The place of the member whom the facts are about. Those with the same value share a place."""
    if (number := as_number(facts.stored(name).value)) is None:
        return None
    changed = facts.accounts_with_changed(known.MEMBER_VALUE.of(name))
    theirs = (as_number(facts.about(each).stored(name).value) for each in changed)
    above = sum(each is not None and each > number for each in theirs)
    if not facts.is_cleared_for_everyone(name):
        above += facts[known.MEMBERS_ABOVE.of(Ranking(name, number, frozenset(changed), facts.now))]
    return 1 + above
