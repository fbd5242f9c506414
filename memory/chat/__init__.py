"""The bot's turns in Discord, and the personas that it speaks as."""
