from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median

from assistant.evaluation.trying import Result
from tomori.core.text import printable, shorten

ENDINGS = {"proposal": "proposals", "answer": "answers in words", "attempt": "refused three times", "failure": "failed"}


def verdict(result: Result) -> str:
    fault = shorten(printable(result.fault), 300)
    return f"{'wrong' if fault else 'right'} ({result.seconds:.1f} s) {fault}".rstrip()


def summary(results: list[Result]) -> Iterator[tuple[str, str]]:
    edits = [each for each in results if each.group not in ("question", "page")]
    yield "Right behaviour", _share(not each.fault for each in results)
    for part in ("group", "language"):
        for name in dict.fromkeys(getattr(each, part) for each in results):
            yield f"  {name}", _share(not each.fault for each in results if getattr(each, part) == name)
    yield "Valid at attempt 1", _share(each.valid_at_attempt == 1 for each in edits)
    yield "Valid by attempt 3", _share(each.valid_at_attempt is not None for each in edits)
    yield "Untouched cards unchanged", _share(each.kept_the_rest for each in edits)
    yield "Rebuilds", _share(each.rebuild for each in edits)
    endings = Counter(each.ending for each in results)
    yield "Endings", ", ".join(f"{words}: {endings[name]}" for name, words in ENDINGS.items())
    yield "Team freed", _share(each.team_freed for each in results)
    tokens, seconds = [each.tokens for each in results], [each.seconds for each in results]
    estimated = " (partly estimated)" if any(each.tokens_estimated for each in results) else ""
    yield "Tokens", f"{sum(tokens):,} in all, median {median(tokens):,.0f}{estimated}"
    yield "Seconds", f"{sum(seconds):,.1f} in all, median {median(seconds):.1f}"


def _share(marks: Iterable[bool | None]) -> str:
    """A None is not counted: the measure does not apply to that request."""
    counted = [mark for mark in marks if mark is not None]
    return f"{sum(counted)} of {len(counted)}"
