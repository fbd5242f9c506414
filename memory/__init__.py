"""What the bot remembers, about whom, and who is recalled when.

naming.py finds the people that a text names, recall.py decides what a model may read, and writing.py is the only way
in which a memory changes.
"""
