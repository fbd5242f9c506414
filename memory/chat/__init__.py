"""The bot's turns in Discord, and the personas that it speaks as.

admission.py decides whether a message gets a turn, turns.py keeps each channel's queue, and turn_worker.py runs one
turn: transcript.py reads the channel, scene.py gathers what the model may know, prompt.py words it, conversing.py
asks the model, and tools.py handles what it wants remembered. undo.py takes that back, and sources.py
decides which earlier answers may be read.
"""
