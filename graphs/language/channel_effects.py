"""Reactions, deletions, pins and threads. Each needs a permission in its channel."""

from dataclasses import dataclass, field, replace
from typing import Self

from django.utils.translation import gettext as _

from graphs.document.values import MessageRef
from graphs.language.effects import HIDDEN_TEXT, Effect
from graphs.language.events import Situation
from graphs.language.facts import NEW_THREADS_CHANNEL, Facts
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import FIRST_PROVISIONAL_ID, Snapshot


class NeedsPermission(Effect):
    def needs(self) -> tuple[Permission, int | None]:
        """What the bot must be allowed, and in which channel."""
        raise NotImplementedError


@dataclass(frozen=True)
class AddReaction(NeedsPermission):
    name = "add_reaction"
    message: MessageRef
    emoji: str

    def needs(self) -> tuple[Permission, int | None]:
        return Permission.ADD_REACTIONS | Permission.READ_MESSAGE_HISTORY, self.message.channel_id

    def describe(self, snapshot: Snapshot) -> str:
        return _("the message gets the reaction %(emoji)s") % {"emoji": self.emoji}


@dataclass(frozen=True)
class DeleteMessage(NeedsPermission):
    name = "delete_message"
    message: MessageRef

    def needs(self) -> tuple[Permission, int | None]:
        is_the_bots = self.message.id >= FIRST_PROVISIONAL_ID
        return Permission(0) if is_the_bots else Permission.MANAGE_MESSAGES, self.message.channel_id

    def describe(self, snapshot: Snapshot) -> str:
        return _("the message is deleted")


@dataclass(frozen=True)
class PinMessage(NeedsPermission):
    name = "pin_message"
    message: MessageRef
    unpins: bool = False

    def needs(self) -> tuple[Permission, int | None]:
        return Permission.PIN_MESSAGES, self.message.channel_id

    def describe(self, snapshot: Snapshot) -> str:
        return _("the message is unpinned") if self.unpins else _("the message is pinned")


@dataclass(frozen=True)
class StartThread(NeedsPermission):
    name = "start_thread"
    channel: int
    title: str
    private: bool = False
    message: MessageRef | None = None
    thread: int = field(default=0, compare=False)

    def needs(self) -> tuple[Permission, int | None]:
        creating = Permission.CREATE_PRIVATE_THREADS if self.private else Permission.CREATE_PUBLIC_THREADS
        return creating | Permission.SEND_MESSAGES_IN_THREADS, self.channel

    def apply(self, situation: Situation) -> Facts:
        return situation.facts.changing({NEW_THREADS_CHANNEL.of(self.thread): self.channel})

    def without_text(self) -> Self:
        return replace(self, title=HIDDEN_TEXT)

    def describe(self, snapshot: Snapshot) -> str:
        named = {"name": self.title, "channel": snapshot.channel_name(self.channel)}
        if self.private:
            return _("the private thread “%(name)s” is started in %(channel)s") % named
        return _("the thread “%(name)s” is started in %(channel)s") % named


@dataclass(frozen=True)
class AddToThread(Effect):
    name = "add_to_thread"
    thread: int
    account_id: int
    member_name: str

    def without_text(self) -> Self:
        return replace(self, account_id=0, member_name=HIDDEN_TEXT)

    def describe(self, snapshot: Snapshot) -> str:
        return _("%(member)s is added to the thread") % {"member": self.member_name}


@dataclass(frozen=True)
class CloseThread(NeedsPermission):
    name = "close_thread"
    thread: int
    locks: bool = False

    def needs(self) -> tuple[Permission, int | None]:
        return Permission.MANAGE_THREADS, self.thread

    def describe(self, snapshot: Snapshot) -> str:
        return _("the thread is closed and locked") if self.locks else _("the thread is closed")
