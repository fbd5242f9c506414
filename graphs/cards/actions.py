from collections.abc import Collection, Iterator, Sequence

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.cards.allowed import MAX_ALLOWED, allowed_problems, possible_ids, require_allowed
from graphs.document.durations import DurationField
from graphs.document.fields import ChoiceField, ColorField, TemplateField
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField, RoleField
from graphs.document.value_fields import ListField, WhoField
from graphs.language.catalogue import Action, Boundaries, card
from graphs.language.effects import AddRole, DirectMessage, Effect, Embed, Pause, PostMessage, RemoveRole, SendReply
from graphs.language.events import Situation
from graphs.language.facts import SNAPSHOT
from graphs.language.placeholders import fill_messages, fill_title
from graphs.language.samples import HAS_ROLE
from tomori.discord.messages import MAX_CONTENT, MAX_EMBED_DESCRIPTION, MAX_EMBED_TITLE
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import Snapshot, parents_among


def _allowed_roles(use: str) -> ListField:
    role, about = RoleField(_("Role"), use=use, no_formula=True), _("For a role that comes from an option or a value.")
    return ListField(_("Allowed roles"), role, most=MAX_ALLOWED, required=False, help=about)


class RoleAction(Action):
    changes_standing = True
    role = RoleField(_("Role"), allowed_in="allowed_roles")

    @property
    def possible_roles(self) -> Sequence[int]:
        return possible_ids(self, RoleAction.role)

    def literals(self) -> Sequence[str]:
        return [f"<@&{role}>" for role in self.possible_roles] if "role" in self.formulas else []

    def changes(self) -> Collection[str]:
        return [f"{HAS_ROLE}{role}" for role in self.possible_roles]

    def check(self, scope: Scope) -> Iterator[Problem]:
        yield from allowed_problems(self, RoleAction.role)


@card("give_role", label=_("Give role"), icon="🏅", help=_("Gives the member a role."))
class GiveRole(RoleAction):
    role = RoleField(_("Role"), use="give", allowed_in="allowed_roles")
    allowed_roles = _allowed_roles("give")
    duration = DurationField(_("For"), required=False, help=_("Empty means for good."))
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        require_allowed(self, GiveRole.role)
        return [AddRole(self.role, self.duration)]

    def boundaries(self) -> Boundaries:
        return {f"{HAS_ROLE}{self.role}": [False, True]} if self.duration and self.role else {}


@card("remove_role", label=_("Remove role"), icon="✂️", help=_("Takes a role away."))
class TakeRole(RoleAction):
    role = RoleField(_("Role"), use="take", allowed_in="allowed_roles")
    allowed_roles = _allowed_roles("take")
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        require_allowed(self, TakeRole.role)
        return [RemoveRole(self.role)]


@card("send_message", label=_("Send message"), icon="💬", help=_("Posts in a channel."))
class SendMessage(Action):
    channel = ChannelField(_("Channel"), writes=True, allowed_in="allowed_channels")
    allowed_channels = ListField(
        _("Allowed channels"),
        ChannelField(_("Channel"), writes=True, no_formula=True),
        most=MAX_ALLOWED,
        required=False,
        help=_("For a channel that comes from an option or a value."),
    )
    text = TemplateField(_("Text"), max_length=MAX_CONTENT)
    style = ChoiceField(_("Style"), {"text": _("Plain text"), "embed": _("Embed")}, default="text")
    title = TemplateField(_("Title"), max_length=MAX_EMBED_TITLE, required=False, only_if=("style", "embed"))
    color = ColorField(_("Colour"), required=False, only_if=("style", "embed"))

    def effects(self, situation: Situation) -> list[Effect]:
        if "channel" in self.formulas:
            parents = parents_among(self.channel, situation.facts[SNAPSHOT].channels)
            require_allowed(self, SendMessage.channel, *parents)
        if self.style != "embed":
            return [PostMessage(self.channel, text) for text in fill_messages(self.text, situation)]
        title = fill_title(self.title or "", situation)
        texts = fill_messages(self.text, situation, limit=MAX_EMBED_DESCRIPTION)
        return [PostMessage(self.channel, text, Embed(title, self.color)) for text in texts]

    def literals(self) -> Sequence[str]:
        return [f"<#{channel}>" for channel in self.allowed_channels or ()]

    def check(self, scope: Scope) -> Iterator[Problem]:
        yield from allowed_problems(self, SendMessage.channel)
        if self.style == "embed":
            for channel_id in possible_ids(self, SendMessage.channel):
                yield from embed_problems(channel_id, scope.snapshot)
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
    who = WhoField()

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
