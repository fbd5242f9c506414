"""Facts for an event that is made up."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

from graphs.document.command_rules import CommandRules
from graphs.document.curves import MEE6
from graphs.language import facts
from graphs.language.facts import CURRENT_MEMBER, Fact, FactReader, Stored
from tomori.discord.events import Member
from tomori.servers.snapshot import FIRST_PROVISIONAL_ID

# No real account has an id this low.
LAST_MADE_UP_ID = 1000
# Whoever a made-up event's loops and values pick.
PICKED_ID, PICKED_NAME = 100, "Robin"
# About a "For each" card: how many made-up members it finds. None stands for the real ones, whom a real
# member's event finds unless told otherwise.
FOUND = Fact[int | None]("found")

_USUAL: dict[str, Any] = {
    facts.SERVER_NAME.name: "",
    facts.CURVE.name: MEE6,
    facts.TIMEZONE.name: ZoneInfo("UTC"),
    facts.MEMBER_COUNT.name: 100,
    facts.TYPES.name: {},
    facts.COMMAND_RULES.name: CommandRules(),
    facts.CHANNEL_PARENTS.name: (),
    facts.XP.name: 0,
    facts.LEVEL.name: 0,
    facts.XP_RANK.name: 1,
    facts.ACCEPTS_DMS.name: True,
    facts.HOLDS_UNTIL.name: None,
    facts.PASSED_AT.name: None,
    facts.MEMBER_VALUE.name: Stored(),
    facts.SERVER_VALUE.name: Stored(),
    facts.OWNED_VALUE.name: Stored(),
    facts.NEW_THREADS_CHANNEL.name: None,
    facts.RANK_LIMITS.name: {},
    facts.MAY_READ_HERE.name: True,
    facts.MEMBERS_ABOVE.name: 0,
}
_SEARCHES = {each.name for each in (facts.TOP_BY_XP, facts.TOP_BY_VALUE, facts.HOLDERS, facts.MATCHING)}
_DRAWS = {each.name for each in (facts.DICE_ROLL, facts.RANDOM_FRACTION, facts.WEIGHTED_PICK)}
# What a made-up event does not describe, and so takes from the real server where it may.
_UNDESCRIBED = {
    each.name
    for each in (facts.MEMBER_COUNT, facts.SERVER_VALUE, facts.MEMBERS_ABOVE, facts.MEMBER_VALUE, facts.XP_RANK)
}


class SupposedFacts:
    """A `FactReader`. Beyond what is `known`: lucky members with no XP or values, who hold their roles for good."""

    def __init__(self, member: Member, known: Mapping[Fact[Any], Any], real: FactReader | None = None) -> None:
        self.member, self.real = member, real
        self.known = {self._with_account(fact): value for fact, value in known.items()}

    def _with_account(self, fact: Fact[Any]) -> Fact[Any]:
        return fact.for_account(self.member.id) if fact.account_id == CURRENT_MEMBER else fact

    def __call__(self, fact: Fact[Any]) -> Any:
        if (fact := self._with_account(fact)) in self.known:
            return self.known[fact]
        if self.real and self._is_real(fact):
            return self.real(fact)
        if fact.name in _USUAL:
            return _USUAL[fact.name]
        if fact.name == facts.NEW_ID.name:
            return FIRST_PROVISIONAL_ID + int(fact.about[0].timestamp()) * 10_000 + fact.about[1]
        if fact.name in _DRAWS:
            return self._draw(fact)
        if fact.name in _SEARCHES:
            count = self.known.get(FOUND.of(fact.about.card), 1) or 0
            return [(PICKED_ID + place, 1) for place in range(min(count, fact.about.limit))]
        if fact.name == facts.BOT_CAN_CHANGE.name:
            return facts.SNAPSHOT not in self.known or self.known[facts.SNAPSHOT].bot_can_change(fact.about)
        return self._about_a_member(fact, fact.account_id or self.member.id)

    def _is_real(self, fact: Fact[Any]) -> bool:
        if fact.name in _SEARCHES:
            unless_told = None if self.member.id > LAST_MADE_UP_ID else 1
            return self.known.get(FOUND.of(fact.about.card), unless_told) is None
        if fact.account_id is None:
            return fact.name in _UNDESCRIBED
        return fact.account_id > LAST_MADE_UP_ID and (fact.account_id != self.member.id or fact.name in _UNDESCRIBED)

    def _draw(self, fact: Fact[Any]) -> float:
        """One roll for a card settles all its draws: 1 gives the lowest result, and 100 the highest."""
        draw = fact.about
        if fact.name == facts.WEIGHTED_PICK.name:
            possible = [index for index, weight in enumerate(draw.weights) if weight]
            wanted: int = self.known.get(facts.WEIGHTED_PICK.of(draw.card), 0)
            return wanted if wanted in possible else possible[0]
        roll: int = self.known.get(facts.DICE_ROLL.of(draw.card), 1)
        return roll if fact.name == facts.DICE_ROLL.name else min((roll - 1) / 99, 1 - 2**-53)

    def _about_a_member(self, fact: Fact[Any], account_id: int) -> Any:
        supposed = self.member if account_id == self.member.id else Member(account_id, name=PICKED_NAME)
        member = self.known.get(facts.MEMBER.for_account(account_id), supposed)
        if fact.name == facts.MEMBER.name:
            return member
        is_timed = facts.HOLDS_UNTIL.of(fact.about).for_account(account_id) in self.known
        held = fact.about in member.role_ids
        return {facts.HOLDS.name: held, facts.HOLDS_FOR_GOOD.name: held and not is_timed}[fact.name]
