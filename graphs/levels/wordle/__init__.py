"""Wordle results, from pasted shares and from the official app. parser.py reads them; paying.py fires the graph."""
