"""The only code that speaks to Discord.

In: worker.py holds the gateway, inbox.py hands plain events to each app's `listeners.py`, and interactions.py
answers the commands of each app's `slash_commands.py`. Out: outbox.py stores writes and outbox_sender.py sends them.
"""

import warnings

# nextcord 2.6 causes this on import, and an operator can do nothing about it.
warnings.filterwarnings("ignore", "pkg_resources is deprecated")
