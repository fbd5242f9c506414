"""Made-up events, for the Test button, rehearsals and validation.

A sample is a kind of event and its traits. A trait is a placeholder's name, such as "level" or "member.points", or one
of those below. A trait of another member follows their name: "winner.level", "winner.:booster".
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from graphs.document.command_rules import OptionRules
from graphs.document.curves import MEE6, Curve
from graphs.document.durations import DAY
from graphs.document.fields import is_blank
from graphs.document.scope import Scope
from graphs.document.values import MAX_NUMBER, Mention, ValueType
from graphs.language import facts
from graphs.language.comparing import read_as
from graphs.language.events import ABOUT_NOBODY, LEVEL_UP, NOBODY, Event, Situation
from graphs.language.facts import Fact, FactReader, Facts, Stored
from graphs.language.supposing import FOUND, PICKED_ID, PICKED_NAME, SupposedFacts
from tomori.discord.events import Member
from tomori.servers.snapshot import parents_among

ACCEPTS_DMS = ":dms"
BOOSTER = ":booster"
CHANNEL = ":channel"
SECONDS_IN_SERVER = ":stay"
TEXT = ":text"
TIME = ":time"
MEMBER_COUNT = "server.member_count"
# Followed by the name of a value of the event's message, or of its speaker.
OWNED_VALUE = ":value:"
# Each of these is followed by the id of a role or a card.
HAS_ROLE = ":role:"
ROLE_SECONDS_LEFT = ":left:"
ROLL = ":roll:"
OUTCOME = ":outcome:"
MEMBERS_FOUND = ":found:"
SECONDS_SINCE_PASSING = ":passed:"

NOW = datetime(2030, 1, 1, tzinfo=UTC)
USUAL: dict[str, Any] = {
    ACCEPTS_DMS: True,
    BOOSTER: False,
    CHANNEL: None,
    SECONDS_IN_SERVER: 30 * DAY,
    TEXT: "",
    TIME: NOW,
    MEMBER_COUNT: 100,
}
MADE_UP_MEMBER = Member(1, name="Alex")
OPTIONS_MEMBER = "Sam"
MADE_UP_MESSAGE_ID = 2
# For a trait that holds a member. The first stands for whoever the event is about.
THEMSELVES = Mention.of(ValueType.MEMBER, MADE_UP_MEMBER.id, MADE_UP_MEMBER.name)
SOMEONE_ELSE = Mention.of(ValueType.MEMBER, PICKED_ID, PICKED_NAME)


def owner_of(trait: str) -> tuple[str, str]:
    """The name of the other member whose trait it is, and the trait as it would be for the event's own member."""
    owner, dot, rest = trait.partition(".")
    if not dot or trait[0] == ":" or owner in ("member", "server"):
        return "", trait
    return owner, rest if rest[:1] == ":" or rest in ("level", "xp") else f"member.{rest}"


def trait_of(owner: str, trait: str) -> str:
    return trait if owner in ("", "member") else f"{owner}.{trait.removeprefix('member.')}"


@dataclass(frozen=True)
class Sample:
    """Of "level" and "xp", the one that is left out follows from the other."""

    kind: str
    traits: Mapping[str, Any] = field(default_factory=dict)
    curve: Curve = MEE6

    def __getitem__(self, trait: str) -> Any:
        if trait in self.traits:
            return self.traits[trait]
        if (owned := owner_of(trait))[0]:
            return self.of_other(owned[0])[owned[1]]
        if trait == "xp":
            return self.curve.xp_for(self._number("level"))
        if trait == "level":
            return self.curve.level_at(self._number("xp"))
        return 1 if trait.startswith((ROLL, OUTCOME, MEMBERS_FOUND)) else USUAL.get(trait)

    def _number(self, trait: str) -> int:
        value = self.traits.get(trait)
        return max(value, 0) if type(value) is int else 0

    def of_other(self, owner: str) -> "Sample":
        owned = ((owner_of(trait), value) for trait, value in self.traits.items())
        return Sample("", {trait: value for (name, trait), value in owned if name == owner}, self.curve)

    def but(self, changes: Mapping[str, Any]) -> "Sample":
        """A level-up keeps its level when the XP changes, since a jump reaches a level with XP to spare."""
        outdated = set()
        for owner, trait in map(owner_of, changes):
            if trait == "level" or (trait == "xp" and (owner or self.kind != LEVEL_UP)):
                outdated.add(trait_of(owner, "xp" if trait == "level" else "level"))
        kept = {trait: value for trait, value in self.traits.items() if trait not in outdated}
        return replace(self, traits={**kept, **changes})

    @property
    def is_possible(self) -> bool:
        """Whether a member could have this level with this XP."""
        level, xp = self.traits.get("level"), self.traits.get("xp")
        if type(level) is not int or type(xp) is not int:
            return True
        return self.curve.level_at(xp) >= level if self.kind == LEVEL_UP else self.curve.level_at(xp) == level

    def each(self, prefix: str) -> dict[str, Any]:
        return {name.removeprefix(prefix): value for name, value in self.traits.items() if name.startswith(prefix)}

    def situation(self, scope: Scope, *, who: Member = MADE_UP_MEMBER, real: FactReader | None = None) -> Situation:
        """With `real`, the values that no trait sets are the server's own."""
        member = NOBODY if self.kind in ABOUT_NOBODY else self._member(who.id, who.name, self[TIME])
        # An event's own values stay as they are, while effects change the member's level and XP.
        of_the_member = {"level", "xp"} - {*scope.variables, *(["level"] if self.kind == LEVEL_UP else [])}
        values = {
            name: _option_value(name, value, member, scope)
            for name, value in self.traits.items()
            if name[0] != ":" and "." not in name and name not in of_the_member
        }
        known = self._server_facts(scope) | self._member_facts(member, self[TIME])
        others = {name: each for name, each in values.items() if isinstance(each, Mention) and each.type == "member"}
        for owner in dict.fromkeys([*others, *(owner_of(trait)[0] for trait in self.traits)]):
            mention = others.get(owner) or Mention.of(ValueType.MEMBER, PICKED_ID, PICKED_NAME)
            if owner and mention.id != member.id:
                theirs = self.of_other(owner)
                known |= theirs._member_facts(theirs._member(mention.id, mention.name, self[TIME]), self[TIME])
        for name, value in self.each(OWNED_VALUE).items():
            owner_id = MADE_UP_MESSAGE_ID if name.startswith(ValueType.MESSAGE) else member.id
            known[facts.OWNED_VALUE.of((name, owner_id))] = Stored(value)
        place, parents = (self[CHANNEL], MADE_UP_MESSAGE_ID), known[facts.CHANNEL_PARENTS]
        event = Event(self.kind, member, values, *place, text=self[TEXT], parents=parents, is_made_up=True)
        return Situation(event, Facts(SupposedFacts(member, known, real), self[TIME], account_id=member.id))

    def _member(self, account_id: int, name: str, now: datetime) -> Member:
        return Member(
            id=account_id,
            name=name,
            role_ids=tuple(int(role) for role, held in self.each(HAS_ROLE).items() if held),
            joined_at=now - timedelta(seconds=self[SECONDS_IN_SERVER]),
            boosting_since=now if self[BOOSTER] else None,
        )

    def _server_facts(self, scope: Scope) -> dict[Fact[Any], Any]:
        known: dict[Fact[Any], Any] = {
            facts.SERVER_NAME: str(scope.snapshot.server),
            facts.SNAPSHOT: scope.snapshot,
            facts.CURVE: self.curve,
            facts.TIMEZONE: scope.snapshot.server.zone,
            facts.TYPES: scope.value_types,
            facts.COMMAND_RULES: scope.command,
            facts.CHANNEL_PARENTS: parents_among(self[CHANNEL], scope.snapshot.channels),
        }
        known |= {facts.MEMBER_COUNT: self[MEMBER_COUNT]} if MEMBER_COUNT in self.traits else {}
        known |= {facts.SERVER_VALUE.of(f"server.{name}"): Stored(each) for name, each in self.each("server.").items()}
        known |= {facts.DICE_ROLL.of(card): roll for card, roll in self.each(ROLL).items()}
        known |= {facts.WEIGHTED_PICK.of(card): outcome - 1 for card, outcome in self.each(OUTCOME).items()}
        return known | {FOUND.of(card): count for card, count in self.each(MEMBERS_FOUND).items()}

    def _member_facts(self, member: Member, now: datetime) -> dict[Fact[Any], Any]:
        xp, level = (value if type(value := self[trait]) is int else 0 for trait in ("xp", "level"))
        known: dict[Fact[Any], Any] = {
            facts.MEMBER: member,
            facts.XP: max(xp, 0),
            facts.LEVEL: level,
            facts.ACCEPTS_DMS: self[ACCEPTS_DMS],
        }
        known |= {facts.MEMBER_VALUE.of(f"member.{name}"): Stored(each) for name, each in self.each("member.").items()}
        for card, ago in self.each(SECONDS_SINCE_PASSING).items():
            known[facts.PASSED_AT.of(card)] = None if ago is None else now - timedelta(seconds=ago)
        for role, left in self.each(ROLE_SECONDS_LEFT).items():
            if left is not None and int(role) in member.role_ids:
                known[facts.HOLDS_UNTIL.of(int(role))] = now + timedelta(seconds=left)
        return {fact.for_account(member.id): value for fact, value in known.items()}


def _option_value(name: str, trait: Any, member: Member, scope: Scope) -> Any:
    """As a real use gives it to the graph. A trait may hold it as text. One that was left out reads as empty."""
    option = scope.command.options.get(name)
    if trait == THEMSELVES:
        return Mention.of(ValueType.MEMBER, member.id, member.name)
    if option is None or not isinstance(trait, str | None):
        return trait
    if trait is None or is_blank(trait):
        return ""
    value = read_as(option.value_type, trait, scope.snapshot)
    if value is None and option.value_type == ValueType.MEMBER:
        account_id = member.id if trait == member.name else 2 + list(scope.command.options).index(name)
        return Mention.of(ValueType.MEMBER, account_id, trait)
    return "" if value is None else value


def limits_of(option: OptionRules) -> tuple[float, float]:
    low, high = option.min_value, option.max_value
    return -MAX_NUMBER if low is None else low, MAX_NUMBER if high is None else high


def example_options(scope: Scope, now: datetime = NOW) -> dict[str, Any]:
    examples: dict[str, Any] = {name: f"‹{name}›" for name in scope.variables}
    for name, option in scope.command.options.items():
        low, high = limits_of(option)
        roles, number = scope.snapshot.live_roles(), min(max(1, low), high)
        by_type = {
            "boolean": True,
            "integer": number,
            "number": number,
            "user": OPTIONS_MEMBER,
            "role": Mention.of(ValueType.ROLE, roles[-1].pk) if roles else None,
            "channel": next((Mention.of(ValueType.CHANNEL, each) for each in scope.channel_names), None),
            "date": now + timedelta(days=1),
            "duration": timedelta(hours=1),
        }
        if option.choices or option.type in by_type:
            examples[name] = option.choices[0] if option.choices else by_type[option.type]
    return examples
