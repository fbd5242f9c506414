from django.utils.translation import gettext_lazy as _

from graphs.catalogue import Action, card
from graphs.effects import AddRole, DirectMessage, Effect, PostMessage
from graphs.events import Situation
from graphs.fields import TemplateField
from graphs.placeholders import fill
from graphs.server_fields import ChannelField, RoleField
from tomori.discord.messages import MAX_CONTENT


@card("give_role", label=_("Give role"), icon="🏅", help=_("Gives the member a role."))
class GiveRole(Action):
    role = RoleField(_("Role"), use="give")

    def effects(self, situation: Situation) -> list[Effect]:
        return [AddRole(self.role)]


@card("send_message", label=_("Send message"), icon="💬", help=_("Posts in a channel."))
class SendMessage(Action):
    channel = ChannelField(_("Channel"), writes=True)
    text = TemplateField(_("Text"), max_length=MAX_CONTENT)

    def effects(self, situation: Situation) -> list[Effect]:
        return [PostMessage(self.channel, fill(self.text, situation))]


@card("send_dm", label=_("Send DM"), icon="✉️", help=_("Sends the member a private message."))
class SendDm(Action):
    text = TemplateField(_("Text"), max_length=MAX_CONTENT)

    def effects(self, situation: Situation) -> list[Effect]:
        return [DirectMessage(fill(self.text, situation))]
