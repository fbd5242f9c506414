"""The members who can press a button in Test."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from graphs.language import facts
from graphs.language.events import Situation
from graphs.language.facts import Fact, FactReader, Facts
from graphs.language.samples import SECONDS_IN_SERVER, USUAL
from graphs.language.supposing import PICKED_ID, PICKED_NAME
from tomori.discord.events import Member


def cast_for(situation: Situation, tested: Member) -> list[Member]:
    """The tested member comes first. Robin is also whom a made-up event's loops and values pick."""
    joined_at = situation.facts.now - timedelta(seconds=USUAL[SECONDS_IN_SERVER])
    first = situation.member if situation.member.id else replace(tested, joined_at=tested.joined_at or joined_at)
    robin = situation.facts[facts.MEMBER.for_account(PICKED_ID)] or Member(PICKED_ID, name=PICKED_NAME)
    return [first, replace(robin, joined_at=robin.joined_at or joined_at), Member(99, name="Kim", joined_at=joined_at)]


@dataclass(frozen=True)
class CastFacts:
    """A `FactReader` that knows these members and their roles."""

    read: FactReader
    members: Sequence[Member]

    def __call__(self, fact: Fact[Any]) -> Any:
        member = next((each for each in self.members if each.id == fact.account_id), None)
        if member and fact.name == facts.MEMBER.name:
            return member
        if member and fact.name == facts.HOLDS.name and fact.about in member.role_ids:
            return True
        return self.read(fact)


def as_they_are_now(member: Member, known: Facts, extra_roles: Collection[int]) -> Member:
    """With the roles that earlier runs gave or took."""
    changed = [each.about for each in known.changed if each.name == facts.HOLDS.name and each.account_id == member.id]
    held = [role for role in (*member.role_ids, *changed) if known.about(member.id).has_role(role)]
    return replace(member, role_ids=tuple(dict.fromkeys([*held, *extra_roles])))
