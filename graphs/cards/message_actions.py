"""Cards that act on a message which is there already."""

from django.utils.translation import gettext_lazy as _

from graphs.cards.messages import OnAMessage
from graphs.cards.naming import message_named
from graphs.document.fields import BooleanField
from graphs.document.message_fields import EmojiField
from graphs.language import channel_effects
from graphs.language.catalogue import Action, card
from graphs.language.effects import Effect
from graphs.language.events import Situation
from tomori.servers.permissions import Permission


class WithAnEmoji(Action):
    emoji = EmojiField(_("Emoji"))


@card("react", label=_("React"), icon="👍", help=_("Adds the bot's reaction to a message."))
class React(OnAMessage, WithAnEmoji):
    needs = Permission.ADD_REACTIONS | Permission.READ_MESSAGE_HISTORY

    def effects(self, situation: Situation) -> list[Effect]:
        return [channel_effects.AddReaction(message_named(self.message, situation), self.emoji)]


@card("delete_message", label=_("Delete message"), icon="🗑️", help=_("Deletes a message."))
class DeleteMessage(OnAMessage):
    needs = Permission.MANAGE_MESSAGES
    works_without_permission = True

    def effects(self, situation: Situation) -> list[Effect]:
        return [channel_effects.DeleteMessage(message_named(self.message, situation))]


@card("pin_message", label=_("Pin message"), icon="📌", help=_("Pins or unpins a message."))
class PinMessage(OnAMessage):
    needs = Permission.PIN_MESSAGES
    unpin = BooleanField(_("Unpin it"), default=False)

    def effects(self, situation: Situation) -> list[Effect]:
        return [channel_effects.PinMessage(message_named(self.message, situation), self.unpin)]
