"""What a model may read about the people in a conversation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from memory.models import Memory, Persona, Profile
from memory.relevance import most_relevant
from proxy.speakers import Speaker, hosts_of, is_opted_in, strictest_privacy
from tomori.accounts.models import HostAccount, Privacy
from tomori.llm.models import Payer

MEMORIES_OF_OTHERS = 12


@dataclass(frozen=True)
class Reader:
    """Where the answer is posted, and on whose key the prompt is sent: whoever holds a key can read what it sends."""

    server_id: int | None
    channel_id: int
    payer: str
    team_id: int | None
    account_id: int
    # Whether PluralKit has just confirmed which system the account is in.
    is_link_confirmed: bool = False

    def may_read(self, memory: Memory, speaker: Speaker, hosts: Sequence[HostAccount]) -> bool:
        if not memory.reach.includes(self.server_id, self.channel_id):
            return False
        if self.payer == Payer.PLATFORM or all(host.shares_memories for host in hosts):
            return True
        if self.payer == Payer.HOST:
            return any(host.pk == self.account_id for host in hosts) and (self.is_link_confirmed or not speaker.member)
        return memory.team_id is not None and memory.team_id == self.team_id


@dataclass(frozen=True)
class Person:
    speaker: Speaker
    hosts: list[HostAccount]
    profile: Profile | None
    memories: list[Memory]


def recall(
    speakers: list[Speaker], reader: Reader, persona: Persona | None, *, with_memories: bool, question: str
) -> list[Person]:
    """Loads the speakers whom chat may read.

    The first is being answered, and gets all their memories that may be used here.
    """
    hosts = hosts_of(speakers)
    visible = [speaker for speaker in speakers if _is_visible(speaker, hosts[speaker.key])]
    rows = Profile.objects.filter(
        Q(member__in=[speaker.member for speaker in visible if speaker.member])
        | Q(account_id__in=[speaker.account_id for speaker in visible if not speaker.is_proxied])
    )
    profiles = {profile.key: profile for profile in rows}
    remembered = {
        profiles[speaker.key].pk: speaker
        for speaker in visible
        if with_memories and speaker.key in profiles and strictest_privacy(hosts[speaker.key]) == Privacy.MINIMAL
    }
    memories: dict[str, list[Memory]] = defaultdict(list)
    for memory in Memory.objects.filter(Q(is_global=True) | Q(persona=persona), profile__in=remembered).order_by("pk"):
        owner = remembered[memory.profile_id]
        if reader.may_read(memory, owner, hosts[owner.key]):
            memories[owner.key].append(memory)
    return [
        Person(
            speaker,
            hosts[speaker.key],
            profiles.get(speaker.key),
            memories[speaker.key] if speaker == speakers[0] else _relevant(memories[speaker.key], question),
        )
        for speaker in visible
    ]


def _relevant(memories: list[Memory], question: str) -> list[Memory]:
    return most_relevant(memories[::-1], lambda memory: memory.text, question, MEMORIES_OF_OTHERS)[::-1]


def _is_visible(speaker: Speaker, hosts: list[HostAccount]) -> bool:
    return is_opted_in(speaker, hosts) and not speaker.is_bot and strictest_privacy(hosts) != Privacy.FULL
