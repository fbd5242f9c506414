"""Settings of Python's garbage collector and of the C library's allocator, for a process with many threads."""

import ctypes
import gc
import platform

# Python's default is 700, which one batch of gateway events passes ten times over.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
# From glibc's malloc.h.
M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives threads heaps of their own, and what one has freed is of no use to the others."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def collect_less_often() -> None:
    """The collector would otherwise spend a tenth of a start, and more of a burst, finding nothing."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def freeze_loaded_objects() -> None:
    """Call once a process has started. Each full collection would otherwise walk all of its libraries again."""
    gc.collect()
    gc.freeze()
