import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.fields import ChoiceField, TextField
from graphs.language.catalogue import Boundaries, Trigger, card
from graphs.language.events import BOOST_STARTED, COMMAND_USED, MEMBER_JOINED, MESSAGE_SENT, Event
from graphs.language.samples import BOOSTER, HAS_ROLE, ROLE_SECONDS_LEFT, SECONDS_IN_SERVER, TEXT


@card("command_used", label=_("Command used"), icon="⚡", help=_("Someone uses this command."), kinds=["command"])
class CommandUsed(Trigger):
    event = COMMAND_USED

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s uses the command") % {"who": who}


@card(
    "member_joined",
    label=_("Member joined"),
    icon="👋",
    help=_("Someone joins, and passes any screening."),
    kinds=["reward"],
)
class MemberJoined(Trigger):
    event = MEMBER_JOINED
    has_channel = False
    example = {SECONDS_IN_SERVER: 1}

    def traits_for(self, member: Mapping[str, Any]) -> Mapping[str, Any]:
        """Whoever joins has no role and no boost. Their XP and their "once" counts stay from an earlier visit."""
        kept = {
            trait: value
            for trait, value in member.items()
            if not trait.startswith((HAS_ROLE, ROLE_SECONDS_LEFT, BOOSTER))
        }
        return super().traits_for(kept)

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s joins the server") % {"who": who}


@card("boost_started", label=_("Boost started"), icon="🚀", help=_("A member starts boosting."), kinds=["reward"])
class BoostStarted(Trigger):
    event = BOOST_STARTED
    has_channel = False
    example = {BOOSTER: True}
    fixed = (BOOSTER,)

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s starts boosting") % {"who": who}


def folded(text: str) -> str:
    """Case, spacing and the ways of typing one letter do not count. Phones curl the apostrophe."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


@card(
    "message_matches",
    label=_("Message matches"),
    icon="🔎",
    help=_("A member's message has this text, in any case."),
    kinds=["reward"],
)
class MessageMatches(Trigger):
    event = MESSAGE_SENT
    example = {TEXT: ""}
    text = TextField(_("Text"), max_length=200)
    match = ChoiceField(
        _("Match"),
        {"word": _("As whole words"), "anywhere": _("Anywhere"), "start": _("At the start"), "exact": _("Exactly")},
        default="word",
    )

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        shape = {"word": r"(?<!\w){}(?!\w)", "anywhere": "{}", "start": "^{}", "exact": "^{}$"}[self.match]
        return re.compile(shape.format(re.escape(folded(self.text))))

    def matches(self, event: Event) -> bool:
        return bool(self.pattern.search(folded(event.text)))

    def boundaries(self) -> Boundaries:
        return {TEXT: [self.text, f"{self.text} …", f"… {self.text}", f"{self.text}s", "…"]}

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        if TEXT not in values:
            return gettext("%(who)s writes a matching message") % {"who": who}
        return gettext("%(who)s writes “%(text)s”") % {"who": who, "text": values[TEXT]}
