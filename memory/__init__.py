"""What the bot remembers, about whom, and who is recalled when."""
