from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext

from graphs.language.catalogue import Trigger
from graphs.language.events import LEVEL_UP, Event


class LevelTrigger(Trigger):
    event = LEVEL_UP
    example = {"level": 1}

    def levels(self) -> Sequence[int]:
        """Those at which it fires, from the lowest."""
        raise NotImplementedError

    def matches(self, event: Event) -> bool:
        return event.values["level"] in self.levels()

    def traits_for(self, member: Mapping[str, Any]) -> Mapping[str, Any]:
        """They have just reached it, so their XP is what that level takes."""
        level = next((each for each in self.levels() if each > member.get("level", 0)), self.levels()[-1])
        return {trait: value for trait, value in member.items() if trait != "xp"} | {"level": level}

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        if "level" not in values:
            return gettext("%(who)s levels up") % {"who": who}
        return gettext("%(who)s reaches level %(level)s") % {"who": who, "level": values["level"]}
