"""What the bot remembers, about whom, and who is recalled when.

naming.py finds the people that a text names, recall.py decides what a model may read, and reach.py where.
writing.py and note_writing.py change memories and notes.
"""
