"""What a name such as `winner.points` stands for: its type when a graph is checked, and its value in a run.

Whatever an admin has named comes before a built-in, so a built-in that a later release adds hides nothing.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, time
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from graphs.document import failures
from graphs.document.failures import RunFailed
from graphs.document.values import Mention, MessageRef, Typed, ValueType, has_type, type_of_value
from graphs.language import facts
from graphs.language.events import SPEAKER_ID, Event, Situation
from graphs.language.facts import Fact, Facts, Types
from graphs.language.searches import rank_by_value
from graphs.language.showing import RelativeTime, as_text
from tomori.core.text import Label
from tomori.discord.events import Member

NUMBER, TEXT, DATE, MEMBER = ValueType.NUMBER, ValueType.TEXT, ValueType.DATE, ValueType.MEMBER
MESSAGE, SPEAKER = ValueType.MESSAGE, "speaker"
# What can have stored values.
STORED_FOR = ("server", MEMBER, MESSAGE, SPEAKER)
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


def message_of(event: Event) -> MessageRef | None:
    return MessageRef(event.message_id, event.channel_id or 0) if event.message_id else None


def speaker_id(event: Event) -> int:
    """The account's id, or for a member of a system a number below zero."""
    return -(UUID(event.values[SPEAKER_ID]).int >> 66) if SPEAKER_ID in event.values else event.member.id


def _channel(channel_id: int | None) -> Mention | None:
    return Mention.of(ValueType.CHANNEL, channel_id) if channel_id else None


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


def _stored(name: str, value_type: ValueType, owner: Mention | MessageRef | None, situation: Situation) -> Any:
    if isinstance(owner, Mention):
        return stored_value(name, value_type, situation.facts.about(owner.id))
    owner_id = owner.id if owner else speaker_id(situation.event) if name.startswith(SPEAKER) else 0
    return stored_value(name, value_type, situation.facts, owner_id)


def stored_value(name: str, value_type: ValueType, theirs: Facts, owner_id: int = 0) -> Any:
    value = theirs.stored(name, owner_id).value
    return value if has_type(value, value_type) else None


def _day_and_month(date: datetime, situation: Situation) -> str:
    return date_format(date.astimezone(situation.facts[facts.TIMEZONE]), "MONTH_DAY_FORMAT")


# Each of these needs an event that is about a member.
OF_THE_MEMBER = {
    "member": Part(MEMBER, _("a mention of the member"), lambda _nothing, each: mention_of(each.event.member)),
    "name": Part(TEXT, _("the member's name"), lambda _nothing, situation: situation.event.member.name),
    "level": Part(NUMBER, _("the member's level"), _own(facts.LEVEL)),
    "xp": Part(NUMBER, _("the member's XP"), _own(facts.XP)),
    SPEAKER: Part(
        TEXT, _("the PluralKit member who spoke, or else the account"), lambda _nothing, each: each.event.member.name
    ),
}
BUILT_IN = {
    **OF_THE_MEMBER,
    "server": Part(TEXT, _("the server's name"), _own(facts.SERVER_NAME)),
    "now": Part(DATE, _("the date and time"), lambda _nothing, each: each.facts.now.replace(microsecond=0)),
    "today": Part(DATE, _("the start of today, in the server's time zone"), _today),
    "channel": Part(ValueType.CHANNEL, _("where it happened"), lambda _nothing, each: _channel(each.event.channel_id)),
    "message": Part(MESSAGE, _("the message that it is about"), lambda _nothing, each: message_of(each.event)),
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
        "avatar": Part(TEXT, _("the address of their picture"), _standing(lambda member: member.avatar_url)),
        "id": _ID._replace(help=_("their Discord id")),
    },
    SPEAKER: {"name": BUILT_IN[SPEAKER]._replace(help=_("their name"))},
    "message": {
        "link": Part(TEXT, _("its address"), lambda message, situation: as_text(message, situation.facts)),
        "channel": Part(ValueType.CHANNEL, _("its channel"), lambda message, _each: _channel(message.channel_id)),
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


def _is_an_owner(root: str, types: Types) -> bool:
    """These two are text by themselves, and have values after a dot."""
    return root == "server" or (root == SPEAKER and root not in types)


def stored_name(name: str, types: Types) -> str:
    """`winner.points` is stored as that member's `member.points`. Empty for a name that lasts for one run."""
    owner, _dot, last = name.rpartition(".")
    if not owner or _is_an_owner(owner, types):
        return owner and name
    with suppress(UnknownName):
        if type_of_name(owner, types) == MESSAGE:
            return f"{MESSAGE}.{last}"
    return f"{MEMBER}.{last}"


def place_of(name: str, situation: Situation) -> tuple[str, int]:
    """The name under which a run stores this value, and the id of the message or the speaker whose it is."""
    stored, owner = stored_name(name, situation.facts[facts.TYPES]) or name, name.rpartition(".")[0]
    if not stored.startswith(f"{MESSAGE}."):
        return stored, speaker_id(situation.event) if stored.startswith(f"{SPEAKER}.") else 0
    if (message := look_up(owner, situation).value) is None:
        raise RunFailed(failures.NO_MESSAGE, name=owner)
    return stored, message.id


def is_built_in(stored: str) -> bool:
    owner, _dot, word = stored.partition(".")
    return word in AFTER_A_DOT.get(owner, {})


def _parts_after(owner: str, words: list[str], types: Types) -> Iterator[Part]:
    """`owner` is "server", "speaker" or a type. A value that nothing has set yet counts as a number."""
    while words:
        word, *words = words
        name, built_in = f"{owner}.{word}", AFTER_A_DOT.get(owner, {})
        if word and owner in STORED_FOR and (name in types or word not in built_in):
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
    if words and _is_an_owner(root, types):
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
        return situation.noted(name, _look_up_root(root, situation))
    if _is_an_owner(root, situation.facts[facts.TYPES]) and root not in situation.event.values:
        first, *parts = _parts_after(root, words, situation.facts[facts.TYPES])
        found = Typed(first.type, first.read(None, situation))
    else:
        found = _look_up_root(root, situation)
        parts = list(_parts_after(owner_for(found.type), words, situation.facts[facts.TYPES]))
    owner = None
    for part in parts:
        owner = found.value if found.type == MEMBER else owner
        found = Typed(part.type, None if found.value is None else part.read(found.value, situation))
    return situation.noted(name, found, owner)


def _look_up_root(root: str, situation: Situation) -> Typed:
    """The event's own value comes first: after a level-up, {level} is the level that it reached."""
    if root in situation.event.values:
        value = situation.event.values[root]
        if value in ("", None, ()):
            option = situation.facts[facts.COMMAND_RULES].options.get(root)
            return Typed(option.value_type if option else situation.facts[facts.TYPES].get(root, TEXT), None)
        value = mention_of(value) if isinstance(value, Member) else value
        return Typed(type_of_value(value), value)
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
