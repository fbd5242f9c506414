"""What keeps one installation's data safe: its encryption key, upgrades, and what a restore holds back."""
