import gc

# Python's default is 700, which one batch of gateway events passes ten times over.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def tune_garbage_collection() -> None:
    """Call once a process has started. Each full collection would otherwise walk all of its libraries again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
