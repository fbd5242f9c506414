"""A real member, as the start of a made-up event."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from graphs.document.durations import DAY, LONGEST, MINUTE
from graphs.document.scope import id_across_graphs
from graphs.language import facts
from graphs.language.samples import (
    ACCEPTS_DMS,
    BOOSTER,
    HAS_ROLE,
    ROLE_SECONDS_LEFT,
    SECONDS_IN_SERVER,
    SECONDS_SINCE_PASSING,
)
from graphs.models import SavedGraph
from graphs.runtime.anonymity import passed_times
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.live_graphs import live_level_graphs
from tomori.discord.events import Member
from tomori.servers.configuration import configuration_of
from tomori.servers.models import ServerMember


@dataclass(frozen=True)
class Person:
    member: Member
    traits: Mapping[str, Any]

    def traits_after(self, seconds: int) -> dict[str, Any]:
        """As they will be when this much time has passed."""
        traits = dict(self.traits)
        for trait, value in self.traits.items():
            if trait.startswith((SECONDS_SINCE_PASSING, SECONDS_IN_SERVER)):
                traits[trait] = _rounded_down(value + seconds)
            elif trait.startswith(ROLE_SECONDS_LEFT):
                traits[trait] = value - seconds
        return traits


def person_from(member: ServerMember, saved: SavedGraph) -> Person:
    configuration, now = configuration_of(saved.server_id), timezone.now()
    read = LiveFacts(configuration, Member.from_row(member), graph_id=saved.pk)
    passed = dict(read.passed_times)
    for other in (each for each in configuration.get(live_level_graphs) if each != saved):
        theirs = passed_times(other.pk, member.account_id)
        passed |= {id_across_graphs(other.pk, card): at for card, at in theirs.items()}
    times = {f"{SECONDS_SINCE_PASSING}{card}": at for card, at in passed.items()}
    times[SECONDS_IN_SERVER] = member.joined_at or now
    return Person(
        read.member,
        {
            **{trait: _rounded_down(int((now - at).total_seconds())) for trait, at in times.items()},
            **{f"{HAS_ROLE}{role}": read(facts.HOLDS.of(role)) for role in (*member.role_ids, *read.role_changes)},
            **{
                f"{ROLE_SECONDS_LEFT}{role}": (until - now).total_seconds()
                for role, until in read.timers.items()
                if until
            },
            "level": read(facts.LEVEL),
            "xp": read(facts.XP),
            BOOSTER: member.boosting_since is not None,
            ACCEPTS_DMS: read(facts.ACCEPTS_DMS),
        },
    )


def _rounded_down(seconds: int) -> int:
    unit = DAY if seconds > 60 * DAY else MINUTE if seconds > 10 * MINUTE else 1
    return min(max(1, seconds - seconds % unit), LONGEST)
