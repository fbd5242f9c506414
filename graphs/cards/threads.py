from collections.abc import Iterator

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.cards.naming import NamesWhatItMakes, members_named, message_named, new_id
from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.fields import BooleanField, ChoiceField, PlaceholderField, TemplateField
from graphs.document.message_fields import MessageField
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField
from graphs.document.value_fields import ListField, MembersField
from graphs.document.values import Mention, Typed, ValueType
from graphs.language import channel_effects
from graphs.language.catalogue import Action, card
from graphs.language.effects import Effect
from graphs.language.evaluating import value_named
from graphs.language.events import Situation
from graphs.language.facts import SNAPSHOT
from graphs.language.placeholders import fill_title
from tomori.core.text import shorten
from tomori.servers.permissions import THREADS, ChannelType, Permission

MAX_NAME, MAX_ADDED = 100, 25
ON_A_MESSAGE = "message"


@card("start_thread", label=_("Start thread"), icon="🧵", help=_("Starts a thread in a channel, or on a message."))
class StartThread(NamesWhatItMakes, Action):
    makes = ValueType.CHANNEL
    name = TemplateField(_("Name"), max_length=MAX_NAME)
    kind = ChoiceField(
        _("Kind"), {"public": _("Public"), "private": _("Private"), ON_A_MESSAGE: _("On a message")}, default="public"
    )
    channel = ChannelField(
        _("Channel"),
        no_formula=True,
        required=False,
        only_if=("kind", "public", "private"),
        help=_("Empty means where it happened."),
    )
    message = MessageField(only_if=("kind", ON_A_MESSAGE))
    members = ListField(_("Add members"), MembersField(_("Who")), most=MAX_ADDED, required=False)
    save_as = NamesWhatItMakes.field(advanced=False)

    @property
    def needs(self) -> Permission:  # type: ignore[override]
        return channel_effects.StartThread(0, "", self.kind == "private").needs()[0]

    @property
    def uses_the_events_message(self) -> bool:
        return self.kind == ON_A_MESSAGE and not self.message

    @property
    def uses_the_events_channel(self) -> bool:
        return self.kind != ON_A_MESSAGE and not self.channel

    def uses(self, field: str) -> bool:
        return field != ("channel" if self.kind == ON_A_MESSAGE else "message")

    def effects(self, situation: Situation) -> list[Effect]:
        message = message_named(self.message, situation) if self.kind == ON_A_MESSAGE else None
        channel_id = message.channel_id if message else self.channel or situation.event.channel_id or 0
        channel = situation.facts[SNAPSHOT].channels.get(channel_id)
        if channel and not self._can_hold_it(channel.type):
            raise RunFailed(failures.NO_THREADS_THERE)
        thread, title = new_id(situation), shorten(fill_title(self.name, situation), MAX_NAME) or "…"
        added = members_named(self.members or (), situation)[:MAX_ADDED]
        return [
            channel_effects.StartThread(channel_id, title, self.kind == "private", message, thread),
            *(channel_effects.AddToThread(thread, each.id, each.name) for each in added),
            *self.saved(Typed(ValueType.CHANNEL, Mention.of(ValueType.CHANNEL, thread, f"#{title}")), situation),
        ]

    def _can_hold_it(self, channel_type: int) -> bool:
        return channel_type == ChannelType.TEXT or (
            channel_type == ChannelType.ANNOUNCEMENT and self.kind == ON_A_MESSAGE
        )

    def check(self, scope: Scope) -> Iterator[Problem]:
        channel = scope.snapshot.channels.get(self.channel) if "channel" in self.filled else None
        if channel and not self._can_hold_it(channel.type):
            message = gettext("%(channel)s cannot have such a thread. Choose a text channel.") % {"channel": channel}
            yield Problem("not_a_text_channel", message, field="channel")
        yield from super().check(scope)


@card("close_thread", label=_("Close thread"), icon="🔒", help=_("Archives a thread, and can lock it."))
class CloseThread(Action):
    needs = Permission.MANAGE_THREADS
    thread = PlaceholderField(
        _("Thread"), holds=(ValueType.CHANNEL,), required=False, help=_("Empty means where it happened.")
    )
    lock = BooleanField(_("Lock it too"), default=False, help=_("Otherwise any message opens it again."))

    @property
    def uses_the_events_channel(self) -> bool:
        return not self.thread

    def effects(self, situation: Situation) -> list[Effect]:
        named = value_named(self.thread, situation).value if self.thread else None
        thread_id = (named.id if named else None) if self.thread else situation.event.channel_id
        channel = situation.facts[SNAPSHOT].channels.get(thread_id or 0)
        if (self.thread and not named) or (channel and channel.type not in THREADS):
            raise RunFailed(failures.NOT_A_THREAD)
        return [channel_effects.CloseThread(thread_id or 0, self.lock)]
