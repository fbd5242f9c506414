"""Settings of Python's garbage collector, its call stacks and the C library's allocator."""

import ctypes
import gc
import platform
import threading
from collections.abc import Callable
from typing import Any

# Python's default is 700, which one batch of gateway events passes ten times over.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
# From glibc's malloc.h.
M_ARENA_MAX = -8
# Python rounds a stack's block up to a power of two, so as many again are left over for the calls that follow.
RESERVED_STACK_SLOTS = 2**14


def tune_memory_use() -> None:
    """Call once, before a process starts any thread."""
    share_one_heap()
    collect_less_often()
    reserve_stack_in(threading.Thread._bootstrap_inner)  # type: ignore[attr-defined]


def reserve_stack_in(function: Callable[..., Any]) -> None:
    """Gives the function, and all that it calls, one large block for their frames.

    Python maps a new block of 16 KB whenever a call does not fit in the last, and unmaps it on return. Django's
    requests are several blocks deep, and would spend a tenth of their time on that. Unused slots take no memory.
    """
    function.__code__ = function.__code__.replace(co_stacksize=function.__code__.co_stacksize + RESERVED_STACK_SLOTS)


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
