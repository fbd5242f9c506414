from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.cards.message_triggers import InChannels
from graphs.document.server_fields import RoleField
from graphs.document.values import Mention, ValueType
from graphs.language import events
from graphs.language.catalogue import Boundaries, Trigger, card
from graphs.language.events import Event
from graphs.language.samples import BOOSTER, HAS_ROLE, ROLE_SECONDS_LEFT, SECONDS_IN_SERVER


@card("command_used", label=_("Command used"), icon="⚡", help=_("Someone uses this command."), kinds=["command"])
class CommandUsed(Trigger):
    event = events.COMMAND_USED
    is_interaction = True

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s uses the command") % {"who": who}


@card("member_joined", label=_("Member joined"), icon="👋", help=_("Someone joins, and passes any screening."))
class MemberJoined(Trigger):
    event = events.MEMBER_JOINED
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


@card("boost_started", label=_("Boost started"), icon="🚀", help=_("A member starts boosting."))
class BoostStarted(Trigger):
    event = events.BOOST_STARTED
    has_channel = False
    example = {BOOSTER: True}
    fixed = (BOOSTER,)

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s starts boosting") % {"who": who}


@card("boost_ended", label=_("Boost ended"), icon="🪂", help=_("A member stops boosting."))
class BoostEnded(Trigger):
    event = events.BOOST_ENDED
    has_channel = False
    example = {BOOSTER: False}
    fixed = (BOOSTER,)

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s stops boosting") % {"who": who}


@card("member_left", label=_("Member left"), icon="🚪", help=_("Someone leaves, or is kicked or banned."))
class MemberLeft(Trigger):
    event = events.MEMBER_LEFT
    has_channel = False

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s leaves the server") % {"who": who}


class RoleTrigger(Trigger):
    has_channel = False
    example = {"role": None}
    supplies = {"role": _("the role")}
    types = {"role": ValueType.ROLE}
    role = RoleField(_("Role"), no_formula=True, required=False, help=_("Empty means any."))

    def matches(self, event: Event) -> bool:
        return not self.role or event.values.get("role") == Mention.of(ValueType.ROLE, self.role)

    def boundaries(self) -> Boundaries:
        has_it = {f"{HAS_ROLE}{self.role}": [self.event == events.ROLE_GAINED]}
        return {"role": [Mention.of(ValueType.ROLE, self.role)], **has_it} if self.role else {}

    @staticmethod
    def role_in(values: Mapping[str, Any]) -> str:
        """A stored run has it as a mapping."""
        role = values.get("role")
        return (role.get("name") if isinstance(role, dict) else role and role.name) or gettext("a role")


@card("role_gained", label=_("Role gained"), icon="🎗️", help=_("A member gets a role, from anyone."))
class RoleGained(RoleTrigger):
    event = events.ROLE_GAINED

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s gains %(role)s") % {"who": who, "role": cls.role_in(values)}


@card("role_lost", label=_("Role lost"), icon="🍂", help=_("A member loses a role."))
class RoleLost(RoleTrigger):
    event = events.ROLE_LOST

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s loses %(role)s") % {"who": who, "role": cls.role_in(values)}


@card("voice_joined", label=_("Voice joined"), icon="🔊", help=_("A member joins a voice channel, or moves to it."))
class VoiceJoined(InChannels):
    event = events.VOICE_JOINED

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s joins a voice channel") % {"who": who}


@card("voice_left", label=_("Voice left"), icon="🔈", help=_("A member leaves a voice channel."))
class VoiceLeft(InChannels):
    event = events.VOICE_LEFT

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s leaves a voice channel") % {"who": who}
