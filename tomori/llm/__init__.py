"""The one door to model endpoints. Start at door.py; transport.py is the only code that opens a connection."""
