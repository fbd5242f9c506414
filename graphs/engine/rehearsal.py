"""What would behave differently, in plain words. A valid graph is often not the one that was asked for."""

from collections import Counter
from itertools import islice

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from graphs.cards.branches import RandomPick
from graphs.cards.conditions import Chance
from graphs.document.graph import Graph, Json
from graphs.document.scope import Scope
from graphs.engine.cleaning import runnable_part
from graphs.engine.exploration import Comparison, Exploration
from graphs.engine.narration import expected_in_words, listed, sample_in_words, told_by_event, trait_in_words
from graphs.engine.preview import ExpectedEffect
from graphs.language.value_effects import Failure

MAX_ROWS = 20
MAX_LISTED = 6
MAX_NEAR_MISSES_TRIED = 8


def rehearse(before: Graph, after: Graph, scope: Scope) -> Json:
    """Neither graph need be valid: a card that could not run is left out, and `incomplete` then says so.

    Each of `rows` is an event with what happens `before` and `after`, what of that is `lost` and `gained`, a
    `near_miss` or null, and all of it as one sentence in `text`. Rows that lose something come first.
    """
    old, new = runnable_part(before, scope), runnable_part(after, scope)
    exploration = Exploration(old, _with_the_same_dice(old, new), scope)
    differing = [comparison for comparison in exploration.ways() if comparison.before != comparison.after]
    differing.sort(key=lambda comparison: (not _only_in(comparison.before, comparison.after), bool(comparison.after)))
    return {
        "rows": [_row(comparison, exploration) for comparison in differing[:MAX_ROWS]],
        "events": len(exploration.comparisons),
        "capped": exploration.capped or len(differing) > MAX_ROWS,
        "incomplete": len(new.cards) < len(after.cards),
    }


def _with_the_same_dice(old: Graph, new: Graph) -> Graph:
    """A card of chance that replaces another must get its rolls, or the two would differ by luck alone."""
    ids: dict[str, str] = {}
    for kind in (Chance.type, RandomPick.type):
        gone, fresh = (
            [card.id for card in one.cards if card.type == kind and card.id not in other.by_id]
            for one, other in ((old, new), (new, old))
        )
        ids |= dict(zip(fresh, gone, strict=False))
    return new.renamed(ids) if ids else new


def _only_in(these: list[ExpectedEffect], others: list[ExpectedEffect]) -> list[ExpectedEffect]:
    return list((Counter(these) - Counter(others)).elements())


def _row(comparison: Comparison, exploration: Exploration) -> Json:
    scope = exploration.scope
    lost, gained = _only_in(comparison.before, comparison.after), _only_in(comparison.after, comparison.before)
    event = sample_in_words(comparison.sample, comparison.asked, scope)
    before, after = _told(comparison.before, lost, scope), _told(comparison.after, gained, scope)
    sentence = _("%(event)s: before, %(before)s; after, %(after)s")
    return {
        "event": event,
        "before": before,
        "after": after,
        "lost": [expected_in_words(each, scope) for each in lost[:MAX_LISTED]],
        "gained": [expected_in_words(each, scope) for each in gained[:MAX_LISTED]],
        "failures": [expected_in_words(each, scope) for each in gained if isinstance(each.effect, Failure)],
        "near_miss": _near_miss(comparison, gained, exploration),
        "text": sentence % {"event": event, "before": listed(before), "after": listed(after)},
    }


def _told(effects: list[ExpectedEffect], differing: list[ExpectedEffect], scope: Scope) -> list[str]:
    """A long list keeps what differs."""
    shown = effects if len(effects) <= MAX_LISTED else (differing or effects)[:MAX_LISTED]
    told, left = [expected_in_words(each, scope) for each in shown], len(effects) - len(shown)
    return [*told, ngettext("%(count)d more", "%(count)d more", left) % {"count": left}] if left else told


def _near_miss(comparison: Comparison, gained: list[ExpectedEffect], exploration: Exploration) -> str | None:
    """An event that differs in one trait, and so gains none of this from the proposed graph."""
    scope = exploration.scope
    for trait, near in islice(exploration.neighbours(comparison), MAX_NEAR_MISSES_TRIED if gained else 0):
        sample = near.sample
        if near.way[1] != comparison.way[1] and not set(gained) & set(near.after):
            is_the_event = trait in told_by_event(sample.kind)
            what = (
                sample_in_words(sample, comparison.asked, scope)
                if is_the_event
                else trait_in_words(trait, sample[trait], scope)
            )
            return f"{what}: {listed(_told(near.after, [], scope))}"
    return None
