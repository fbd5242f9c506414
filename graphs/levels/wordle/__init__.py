"""Wordle results, from pasted shares and from the official app. reading.py parses them; paying.py fires the graph."""
