"""A server's documents, such as its rules, which chat searches and cites.

indexing.py splits a document into passages, search.py finds them, excerpts.py decides which may be read in a channel,
and citing.py names those that an answer drew on.
"""
