"""Who said a message, and which message to answer, when PluralKit may repost it.

Start at waits.py. lookups.py asks PluralKit through pluralkit.py, the only network code, and attribution.py stores
the answer. Chat hears the result through outcomes.py. history.py reads a channel back by speaker,
and links.py checks that an account still belongs to its system.
"""
