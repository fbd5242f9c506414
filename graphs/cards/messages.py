"""Cards that write a message."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.cards.allowed import allowed_channels, allowed_problems, possible_ids, require_allowed_channel
from graphs.cards.message_content import SendsNewMessage, WritesMessage, embed_problems
from graphs.cards.naming import message_named, new_id
from graphs.document.fields import BooleanField, TemplateField
from graphs.document.message_fields import MessageField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField
from graphs.document.value_fields import WhoField
from graphs.language import message_effects as effects
from graphs.language.catalogue import Action, Boundaries, Trigger, card
from graphs.language.effects import Effect
from graphs.language.events import PANEL, Event, Situation
from graphs.language.samples import TEXT
from tomori.discord.messages import MAX_CONTENT


class InAChannel(Action):
    channel = ChannelField(_("Channel"), writes=True, allowed_in="allowed_channels")
    allowed_channels = allowed_channels()


@card("send_message", label=_("Send message"), icon="💬", help=_("Posts in a channel."))
class SendMessage(SendsNewMessage, InAChannel):
    def effects(self, situation: Situation) -> list[Effect]:
        require_allowed_channel(self, SendMessage.channel, situation)
        return self.sent(partial(effects.PostMessage, channel=self.channel), self.channel, situation)

    def literals(self) -> Sequence[str]:
        return [f"<#{channel}>" for channel in self.allowed_channels or ()]

    def check(self, scope: Scope) -> Iterator[Problem]:
        yield from allowed_problems(self, SendMessage.channel)
        for channel_id in possible_ids(self, SendMessage.channel) if self.style == "embed" else ():
            yield from embed_problems(channel_id, scope.snapshot)
        yield from super().check(scope)


@card("send_dm", label=_("Send DM"), icon="✉️", help=_("Sends the member a private message."))
class SendDm(WritesMessage, Action):
    who = WhoField()

    def effects(self, situation: Situation) -> list[Effect]:
        *earlier, last = self.written(effects.DirectMessage, situation)
        if last.has_components:
            last = replace(last, message_id=new_id(situation), addressee=situation.member.id)
        return [*earlier, last]


@card("reply", label=_("Reply"), icon="↩️", help=_("Answers where it happened. Every path of a command needs one."))
class Reply(SendsNewMessage, Action):
    needs_channel = True
    private = BooleanField(_("Only they see it"), default=False, help=_("For a command, a button, a menu or a form."))

    def effects(self, situation: Situation) -> list[Effect]:
        return self.sent(partial(effects.SendReply, private=self.private), situation.event.channel_id or 0, situation)


class OnAMessage(Action):
    message = MessageField()


@card("edit_message", label=_("Edit message"), icon="✏️", help=_("Changes one of the bot's messages. Empty parts stay."))
class EditMessage(WritesMessage, OnAMessage):
    text = TemplateField(_("Text"), max_length=MAX_CONTENT, required=False)
    remove_buttons = BooleanField(_("Remove its buttons and menu"), default=False)

    def effects(self, situation: Situation) -> list[Effect]:
        """It is one message, so a text that is too long is cut."""
        message = message_named(self.message, situation)
        make = partial(effects.EditMessage, message=message, removes_components=self.remove_buttons)
        parts = self.written(make, situation)
        text = replace(parts[0].text, content=parts[0].text.content[:-1] + "…") if parts[1:] else parts[0].text
        return [replace(parts[-1], text=text, message_id=message.id)]

    def check(self, scope: Scope) -> Iterator[Problem]:
        if not (self.remove_buttons or self.filled.keys() - {"message", "style", "color", "remove_buttons"}):
            yield Problem("required", gettext("Give the text, or another part to change."), field="text")
        yield from super().check(scope)


class InOneChannel(Trigger):
    channel = ChannelField(_("Channel"), writes=True, no_formula=True)


@card("panel", label=_("Panel"), icon="🪧", help=_("A message that stays posted and up to date, such as a role menu."))
class Panel(WritesMessage, InOneChannel):
    event = PANEL
    ports = ()
    acts_by_itself = True
    has_channel = has_member = False
    example = {TEXT: ""}
    fixed = (TEXT,)

    def matches(self, event: Event) -> bool:
        return event.text == self.id

    def boundaries(self) -> Boundaries:
        return {TEXT: [self.id]}

    def effects(self, situation: Situation) -> list[Effect]:
        parts = self.written(partial(effects.PostMessage, channel=self.channel), situation)
        return [replace(parts[-1], text=parts[0].text, message_id=new_id(situation))]

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.style == "embed":
            yield from embed_problems(self.channel, scope.snapshot)
        yield from super().check(scope)

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("A panel is kept posted")
