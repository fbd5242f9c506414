"""XP in and out. A file is read whole (reading.py), stored and previewed (staging.py), then applied (applying.py)."""
