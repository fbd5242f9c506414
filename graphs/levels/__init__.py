"""XP and levels, which feed the reward graph. Start at earning.py."""
