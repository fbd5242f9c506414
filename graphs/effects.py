"""What a run wants done, as values. Each kind has a performer, which only a live run calls."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from graphs.durations import in_words
from tomori.discord.events import Payload
from tomori.discord.messages import embed, message_body
from tomori.servers.snapshot import Snapshot


@dataclass(frozen=True)
class Text:
    content: str
    ping: tuple[int, ...] = ()

    def __str__(self) -> str:
        """For people to read outside Discord."""
        return re.sub(r"\\(\W|_)", r"\1", re.sub(r"<@[0-9]+>", _("@member"), self.content))


@dataclass(frozen=True)
class Embed:
    title: str = ""
    color: int | None = None


@dataclass(frozen=True)
class Effect:
    def describe(self, snapshot: Snapshot) -> str:
        """In plain words, with the member as its subject: "gets @Veteran". Empty for mere bookkeeping."""
        raise NotImplementedError


@dataclass(frozen=True)
class AddRole(Effect):
    role: int
    # How long they keep it, where that is not for good.
    seconds: int | None = None

    def describe(self, snapshot: Snapshot) -> str:
        named = {"role": snapshot.role_name(self.role)}
        if self.seconds:
            return _("gets %(role)s for %(time)s") % {**named, "time": in_words(self.seconds)}
        return _("gets %(role)s") % named


@dataclass(frozen=True)
class RemoveRole(Effect):
    role: int

    def describe(self, snapshot: Snapshot) -> str:
        return _("loses %(role)s") % {"role": snapshot.role_name(self.role)}


class SendsText(Effect):
    text: Text

    @property
    def is_empty(self) -> bool:
        """As when its only content is an option that was left out. Discord refuses an empty message."""
        return not self.text.content.strip()


@dataclass(frozen=True)
class PostMessage(SendsText):
    channel: int
    text: Text
    embed: Embed | None = None

    @property
    def is_empty(self) -> bool:
        return super().is_empty and not (self.embed and self.embed.title)

    def body(self) -> Payload:
        if self.embed is None:
            return message_body(self.text.content, ping=self.text.ping)
        return message_body(
            embeds=[embed(title=self.embed.title, description=self.text.content, color=self.embed.color)]
        )

    def describe(self, snapshot: Snapshot) -> str:
        named = {"text": str(self.text), "channel": snapshot.channel_name(self.channel)}
        if self.embed is None:
            return _("“%(text)s” is posted in %(channel)s") % named
        color = "" if self.embed.color is None else f" (#{self.embed.color:06x})"
        text = f"{self.embed.title}: {self.text}" if self.embed.title else str(self.text)
        return _("the embed “%(text)s” is posted in %(channel)s") % {**named, "text": text} + color


@dataclass(frozen=True)
class DirectMessage(SendsText):
    text: Text

    def describe(self, snapshot: Snapshot) -> str:
        return _("gets the DM “%(text)s”") % {"text": self.text}


@dataclass(frozen=True)
class Answer(SendsText):
    """The reply to a command, or to the message that started the run."""

    text: Text

    def describe(self, snapshot: Snapshot) -> str:
        return _("gets the reply “%(text)s”") % {"text": self.text}


@dataclass(frozen=True)
class Pause(Effect):
    """The cards that follow run later."""

    seconds: int

    def describe(self, snapshot: Snapshot) -> str:
        return _("waits %(time)s") % {"time": in_words(self.seconds)}


@dataclass(frozen=True)
class MarkPassed(Effect):
    """Remembers that the member passed this card now."""

    def describe(self, snapshot: Snapshot) -> str:
        return ""
