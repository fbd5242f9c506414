"""Decides, usually without a query, that a message is not for the bot. Nearly all messages are not."""

from memory.chat.models import Turn
from memory.chat.places import place_of
from memory.chat.turns import OPEN
from proxy.outcomes import Resolved
from tomori.servers.models import Server


class Attention:
    """Cached in a server's configuration.

    It sees only accounts without PluralKit support, whose turns all start here.
    """

    def __init__(self, server: Server) -> None:
        self.place = place_of(server.pk)
        self.is_on = self.place is not None and self.place.chat.enabled
        self.open_turns = Turn.objects.filter(server=server, state__in=OPEN)
        # Pairs of channel and account that may have an open turn. The database is asked to confirm.
        self.maybe_being_answered = set(self.open_turns.values_list("channel_id", "account_id"))

    def concerns_the_bot(self, resolved: Resolved) -> bool:
        """A message from someone who is being answered interrupts that answer, even if it does not address the bot."""
        if self.place is None or not self.is_on:
            return False
        speaker = channel_id, account_id = resolved.message.channel_id, resolved.message.author.id
        if self.place.is_addressed(resolved):
            self.maybe_being_answered.add(speaker)
            return True
        if speaker in self.maybe_being_answered:
            if self.open_turns.filter(channel_id=channel_id, account_id=account_id).exists():
                return True
            self.maybe_being_answered.discard(speaker)
        return False
