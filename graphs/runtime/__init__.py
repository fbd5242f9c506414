"""Live events: loading facts, performing effects, waits, timers and the run log."""
