import time

# The sandbox's rate limits have Discord's sizes, in windows this much shorter: five messages a channel in 0.1 s.
TIME_SCALE = 0.02


def until(condition, seconds=20):
    """Wait for the condition to give something true, and return that."""
    started = time.monotonic()
    while not (found := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, f"Still {found!r} after {seconds} s"
        # A condition may be a whole request, so a long wait asks less often.
        time.sleep(min(0.02 + waited / 5, 0.5))
    return found
