"""The mirror of each Discord server, and which team it belongs to. Rules read it through snapshot.py."""
