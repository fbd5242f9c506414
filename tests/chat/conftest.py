# In this folder `chat` is the bot's chat in Discord. Everywhere else it is a conversation with the assistant.
from tests.support.chat import chat

__all__ = ["chat"]
