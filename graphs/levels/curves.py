"""MEE6's curve: going up from level L takes 5L² + 50L + 100 XP."""

from bisect import bisect_right

MAX_LEVEL = 10_000
MAX_XP = 10**15


def xp_for(level: int) -> int:
    return 5 * level * (2 * level * level + 27 * level + 91) // 6


def level_at(xp: int) -> int:
    return bisect_right(range(MAX_LEVEL + 1), xp, key=xp_for) - 1
