"""Runs, checks, compares and edits graphs. Nothing here reads or writes the database."""
