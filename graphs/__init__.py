"""Graphs of cards. Start at catalogue.py; runner.py is pure, and live.py is where a run meets the database."""
