import time

# The sandbox's rate limits have Discord's sizes, in windows this much shorter: five messages a channel in 0.1 s.
TIME_SCALE = 0.02


def until(condition, seconds=20):
    """Wait for the condition to give something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Still {found!r} after {seconds} s"
        time.sleep(0.02)
    return found
