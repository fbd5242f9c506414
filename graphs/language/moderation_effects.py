from dataclasses import dataclass, replace
from typing import Self

from django.utils.translation import gettext as _

from graphs.document.durations import in_words
from graphs.language.channel_effects import NeedsPermission
from graphs.language.effects import HIDDEN_TEXT
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import Snapshot


@dataclass(frozen=True)
class TimeOut(NeedsPermission):
    name = "time_out"
    seconds: int

    def needs(self) -> tuple[Permission, int | None]:
        return Permission.MODERATE_MEMBERS, None

    def describe(self, snapshot: Snapshot) -> str:
        return _("is timed out for %(time)s") % {"time": in_words(self.seconds)}


@dataclass(frozen=True)
class SetNickname(NeedsPermission):
    name = "set_nickname"
    nickname: str

    def needs(self) -> tuple[Permission, int | None]:
        return Permission.MANAGE_NICKNAMES, None

    def without_text(self) -> Self:
        return replace(self, nickname=self.nickname and HIDDEN_TEXT)

    def describe(self, snapshot: Snapshot) -> str:
        return (
            _("gets the nickname “%(name)s”") % {"name": self.nickname} if self.nickname else _("loses their nickname")
        )
