"""What a run wants done, as values. Each kind has a performer, which only a live run calls."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from tomori.servers.snapshot import Snapshot


@dataclass(frozen=True)
class Text:
    content: str
    ping: tuple[int, ...] = ()


@dataclass(frozen=True)
class Effect:
    def describe(self, snapshot: Snapshot) -> str:
        """In plain words, with the member as its subject: "gets @Veteran"."""
        raise NotImplementedError


@dataclass(frozen=True)
class AddRole(Effect):
    role: int

    def describe(self, snapshot: Snapshot) -> str:
        return _("gets %(role)s") % {"role": snapshot.role_name(self.role)}


@dataclass(frozen=True)
class PostMessage(Effect):
    channel: int
    text: Text

    def describe(self, snapshot: Snapshot) -> str:
        return _("“%(text)s” is posted in %(channel)s") % {
            "text": self.text.content,
            "channel": snapshot.channel_name(self.channel),
        }


@dataclass(frozen=True)
class DirectMessage(Effect):
    text: Text

    def describe(self, snapshot: Snapshot) -> str:
        return _("gets the DM “%(text)s”") % {"text": self.text.content}
