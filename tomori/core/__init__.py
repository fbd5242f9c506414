"""Plumbing that knows nothing of teams, servers or Discord."""
