"""What a name such as `winner.points` stands for: its type when a graph is checked, and its value in a run.

Whatever an admin has named comes before a built-in, so a built-in that a later release adds hides nothing.
"""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, time
from functools import partial
from typing import Any, NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from graphs.document.values import Mention, Typed, ValueType, has_type, type_of_item
from graphs.language import facts
from graphs.language.events import Situation
from graphs.language.facts import Fact, Facts, Types
from graphs.language.searches import rank_by_value
from graphs.language.showing import RelativeTime, as_text
from tomori.core.text import Label
from tomori.discord.events import Member

NUMBER, TEXT, DATE, MEMBER = ValueType.NUMBER, ValueType.TEXT, ValueType.DATE, ValueType.MEMBER
# A rank is a count in the database.
WORK_OF_A_RANK = 200


class UnknownName(Exception):
    pass


class Part(NamedTuple):
    """One part of a dotted name. `read` gets the value of the parts before it."""

    type: ValueType
    help: Label
    read: Callable[[Any, Situation], Any]
    # The name under which it is stored, if it is not built in.
    stored_as: str = ""


def mention_of(member: Member) -> Mention | None:
    return Mention.of(MEMBER, member.id, member.name) if member.id else None


def member_named(mention: Mention | None, situation: Situation) -> Member | None:
    """None for someone who is not in the server."""
    if mention is None:
        return None
    own = situation.event.member
    return own if mention.id == own.id else situation.facts[facts.MEMBER.for_account(mention.id)]


def _own(fact: Fact[Any]) -> Callable[[Any, Situation], Any]:
    return lambda _nothing, situation: situation.facts.about(situation.event.member.id)[fact]


def _theirs(fact: Fact[Any]) -> Callable[[Mention, Situation], Any]:
    return lambda mention, situation: situation.facts.about(mention.id)[fact]


def _standing(read: Callable[[Member], Any]) -> Callable[[Mention, Situation], Any]:
    return lambda mention, situation: read(member) if (member := member_named(mention, situation)) else None


def _today(_nothing: None, situation: Situation) -> datetime:
    zone = situation.facts[facts.TIMEZONE]
    return datetime.combine(situation.facts.now.astimezone(zone).date(), time(), zone)


def _xp_rank(mention: Mention, situation: Situation) -> int | None:
    situation.notes.spend(WORK_OF_A_RANK)
    theirs = situation.facts.about(mention.id)
    return theirs[facts.XP_RANK.of(theirs[facts.XP])] if theirs[facts.XP] else None


def _value_rank(name: str, mention: Mention, situation: Situation) -> int | None:
    situation.notes.spend(WORK_OF_A_RANK)
    return rank_by_value(name, situation.facts.about(mention.id))


def _stored(name: str, value_type: ValueType, owner: Mention | None, situation: Situation) -> Any:
    return stored_value(name, value_type, situation.facts.about(owner.id) if owner else situation.facts)


def stored_value(name: str, value_type: ValueType, theirs: Facts) -> Any:
    value = theirs.stored(name).value
    return value if has_type(value, value_type) else None


def _day_and_month(date: datetime, situation: Situation) -> str:
    return date_format(date.astimezone(situation.facts[facts.TIMEZONE]), "MONTH_DAY_FORMAT")


# Each of these needs an event that is about a member.
OF_THE_MEMBER = {
    "member": Part(MEMBER, _("a mention of the member"), lambda _nothing, each: mention_of(each.event.member)),
    "name": Part(TEXT, _("the member's name"), lambda _nothing, situation: situation.event.member.name),
    "level": Part(NUMBER, _("the member's level"), _own(facts.LEVEL)),
    "xp": Part(NUMBER, _("the member's XP"), _own(facts.XP)),
}
BUILT_IN = {
    **OF_THE_MEMBER,
    "server": Part(TEXT, _("the server's name"), _own(facts.SERVER_NAME)),
    "now": Part(DATE, _("the date and time"), lambda _nothing, each: each.facts.now.replace(microsecond=0)),
    "today": Part(DATE, _("the start of today, in the server's time zone"), _today),
}
# No option or value may be called one of these.
RESERVED = {name: BUILT_IN[name].help for name in ("member", "name", "server", "level", "xp")}

_NAME = Part(TEXT, _("its name"), lambda mention, situation: as_text(mention, situation.facts))
_ID = Part(TEXT, _("its Discord id"), lambda mention, _situation: str(mention.id))
# By what comes before the dot.
AFTER_A_DOT: Mapping[str, Mapping[str, Part]] = {
    "server": {
        "name": BUILT_IN["server"],
        "member_count": Part(NUMBER, _("how many members it has, without bots"), _own(facts.MEMBER_COUNT)),
    },
    "member": {
        "name": _NAME._replace(help=_("their name")),
        "level": Part(NUMBER, _("their level"), _theirs(facts.LEVEL)),
        "xp": Part(NUMBER, _("their XP"), _theirs(facts.XP)),
        "xp_rank": Part(NUMBER, _("their place on the leaderboard"), _xp_rank),
        "joined": Part(DATE, _("when they joined"), _standing(lambda member: member.joined_at)),
        "is_booster": Part(
            ValueType.BOOLEAN, _("whether they boost"), _standing(lambda member: member.boosting_since is not None)
        ),
        "id": _ID._replace(help=_("their Discord id")),
    },
    "role": {"name": _NAME, "id": _ID},
    "channel": {"name": _NAME, "id": _ID},
    "date": {
        "relative": Part(
            TEXT, _("such as “in 2 hours”"), lambda date, each: RelativeTime.of(date, each.facts[facts.TIMEZONE])
        ),
        "day_and_month": Part(TEXT, _("the date without its year"), _day_and_month),
    },
    "list": {"count": Part(NUMBER, _("how many items it has"), lambda items, _situation: len(items))},
}
RANK = "rank"
RANK_HELP = _("their place among the members, by this value")


def stored_name(name: str) -> str:
    """`winner.points` is stored as that member's `member.points`. Empty for a name that lasts for one run."""
    owner, _dot, last = name.rpartition(".")
    return "" if not owner else name if owner == "server" else f"member.{last}"


def is_built_in(stored: str) -> bool:
    owner, _dot, word = stored.partition(".")
    return word in AFTER_A_DOT.get(owner, {})


def _parts_after(owner: str, words: list[str], types: Types) -> Iterator[Part]:
    """`owner` is "server" or a type. A value that nothing has set yet counts as a number."""
    while words:
        word, *words = words
        name, built_in = f"{owner}.{word}", AFTER_A_DOT.get(owner, {})
        if word and owner in ("server", MEMBER) and (name in types or word not in built_in):
            value_type = types.get(name, NUMBER)
            part = Part(value_type, "", partial(_stored, name, value_type), name)
            if owner == MEMBER and value_type in (NUMBER, ValueType.DURATION) and words[:1] == [RANK]:
                part, words = Part(NUMBER, RANK_HELP, partial(_value_rank, name), name), words[1:]
        elif word in built_in:
            part = built_in[word]
        else:
            raise UnknownName
        yield part
        owner = owner_for(part.type)


def owner_for(value_type: ValueType) -> str:
    return "list" if value_type.is_list else value_type.value


def parts_of_name(name: str, types: Types) -> list[Part]:
    """`types` has the options and the values. Raises `UnknownName`."""
    root, *words = name.split(".")
    if root == "server" and words:
        return list(_parts_after(root, words, types))
    if root not in types and root not in BUILT_IN:
        raise UnknownName
    first = Part(types[root], "", lambda _nothing, _situation: None) if root in types else BUILT_IN[root]
    return [first, *_parts_after(owner_for(first.type), words, types)]


def type_of_name(name: str, types: Types) -> ValueType:
    return parts_of_name(name, types)[-1].type


def look_up(name: str, situation: Situation) -> Typed:
    """Raises `UnknownName`. Whatever follows a value that is not set is not set either."""
    situation.notes.spend(1)
    root, *words = name.split(".")
    if not words:
        return _look_up_root(root, situation)
    if root == "server":
        first, *parts = _parts_after(root, words, situation.facts[facts.TYPES])
        found = Typed(first.type, first.read(None, situation))
    else:
        found = _look_up_root(root, situation)
        parts = list(_parts_after(owner_for(found.type), words, situation.facts[facts.TYPES]))
    for part in parts:
        found = Typed(part.type, None if found.value is None else part.read(found.value, situation))
    return found


def _look_up_root(root: str, situation: Situation) -> Typed:
    """The event's own value comes first: after a level-up, {level} is the level that it reached."""
    if root in situation.event.values:
        value = situation.event.values[root]
        if value in ("", None):
            option = situation.facts[facts.COMMAND_RULES].options.get(root)
            return Typed(option.value_type if option else TEXT, None)
        value = mention_of(value) if isinstance(value, Member) else value
        return Typed(type_of_item(value), value)
    if root in situation.iteration.values:
        return situation.iteration.values[root]
    if root not in RESERVED and (value_type := situation.facts[facts.TYPES].get(root)):
        return situation.facts.scratch.get(root) or Typed(value_type, None)
    if root not in BUILT_IN:
        raise UnknownName
    return Typed(BUILT_IN[root].type, BUILT_IN[root].read(None, situation))


def is_left_out(name: str, situation: Situation) -> bool:
    """An option that was left out shows as nothing, where a value that is not set shows as 0."""
    return situation.event.values.get(name, True) in ("", None)
