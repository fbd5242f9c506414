"""Shared utilities that know nothing of teams, servers or Discord."""
