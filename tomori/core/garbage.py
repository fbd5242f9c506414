"""Python's garbage collector would otherwise spend a tenth of a start, and more of a burst, finding nothing."""

import gc

# Python's default is 700, which one batch of gateway events passes ten times over.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_less_often() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def freeze_loaded_objects() -> None:
    """Call once a process has started. Each full collection would otherwise walk all of its libraries again."""
    gc.collect()
    gc.freeze()
