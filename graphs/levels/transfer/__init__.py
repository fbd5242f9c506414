"""XP in and out. A file is read whole (xp_files.py), stored and previewed (staging.py), then applied (applying.py)."""
