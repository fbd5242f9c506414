from collections.abc import Collection, Iterator

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.durations import DurationField
from graphs.document.fields import ChoiceField, ColorField, TemplateField
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField, RoleField
from graphs.language.catalogue import Action, Boundaries, card
from graphs.language.effects import AddRole, DirectMessage, Effect, Embed, Pause, PostMessage, RemoveRole, SendReply
from graphs.language.events import Situation
from graphs.language.placeholders import fill_messages, fill_title
from graphs.language.samples import HAS_ROLE
from tomori.discord.messages import MAX_CONTENT, MAX_EMBED_DESCRIPTION, MAX_EMBED_TITLE
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import Snapshot


@card("give_role", label=_("Give role"), icon="🏅", help=_("Gives the member a role."))
class GiveRole(Action):
    role = RoleField(_("Role"), use="give")
    duration = DurationField(_("For"), required=False, help=_("Empty means for good."))

    def effects(self, situation: Situation) -> list[Effect]:
        return [AddRole(self.role, self.duration)]

    def changes(self) -> Collection[str]:
        return [f"{HAS_ROLE}{self.role}"]

    def boundaries(self) -> Boundaries:
        return {f"{HAS_ROLE}{self.role}": [False, True]} if self.duration else {}


@card("remove_role", label=_("Remove role"), icon="✂️", help=_("Takes a role away."))
class TakeRole(Action):
    role = RoleField(_("Role"), use="take")

    def effects(self, situation: Situation) -> list[Effect]:
        return [RemoveRole(self.role)]

    def changes(self) -> Collection[str]:
        return [f"{HAS_ROLE}{self.role}"]


@card("send_message", label=_("Send message"), icon="💬", help=_("Posts in a channel."))
class SendMessage(Action):
    channel = ChannelField(_("Channel"), writes=True)
    text = TemplateField(_("Text"), max_length=MAX_CONTENT)
    style = ChoiceField(_("Style"), {"text": _("Plain text"), "embed": _("Embed")}, default="text")
    title = TemplateField(_("Title"), max_length=MAX_EMBED_TITLE, required=False, only_if=("style", "embed"))
    color = ColorField(_("Colour"), required=False, only_if=("style", "embed"))

    def effects(self, situation: Situation) -> list[Effect]:
        if self.style != "embed":
            return [PostMessage(self.channel, text) for text in fill_messages(self.text, situation)]
        title = fill_title(self.title or "", situation)
        texts = fill_messages(self.text, situation, limit=MAX_EMBED_DESCRIPTION)
        return [PostMessage(self.channel, text, Embed(title, self.color)) for text in texts]

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.style == "embed":
            yield from embed_problems(self.channel, scope.snapshot)
        elif self.title or self.color is not None:
            yield warning("unused", gettext("A title and a colour show only in the style “embed”."), field="style")


def embed_problems(channel_id: int, snapshot: Snapshot) -> Iterator[Problem]:
    channel = snapshot.channels.get(channel_id)
    if channel and snapshot.bot and not snapshot.may(snapshot.bot, Permission.EMBED_LINKS, channel):
        message = gettext("The bot cannot post embeds in %(channel)s. Allow it Embed Links there, or use text.")
        yield Problem("cannot_embed", message % {"channel": channel}, field="style")


@card("send_dm", label=_("Send DM"), icon="✉️", help=_("Sends the member a private message."))
class SendDm(Action):
    text = TemplateField(_("Text"), max_length=MAX_CONTENT)

    def effects(self, situation: Situation) -> list[Effect]:
        return [DirectMessage(text) for text in fill_messages(self.text, situation)]


@card("reply", label=_("Reply"), icon="↩️", help=_("Answers where it happened. Every path of a command needs one."))
class Reply(Action):
    needs_channel = True
    text = TemplateField(_("Text"), max_length=MAX_CONTENT)

    def effects(self, situation: Situation) -> list[Effect]:
        return [SendReply(text) for text in fill_messages(self.text, situation)]


@card("wait", label=_("Wait"), icon="⏳", help=_("Runs the next cards later."))
class Wait(Action):
    duration = DurationField(_("For"))

    def effects(self, situation: Situation) -> list[Effect]:
        return [Pause(self.duration)]
