"""The facts behind a condition's answer, for the run log. Placeholders and formulas are noted where they are read."""

from graphs.document.values import Mention, Typed, ValueType
from graphs.language.catalogue import Branch
from graphs.language.events import LEVEL_UP, Situation
from graphs.language.facts import DICE_ROLL, LEVEL, PASSED_AT, Draw
from graphs.language.names import mention_of
from graphs.language.samples import CHANNEL, ROLL, SECONDS_IN_SERVER, SECONDS_SINCE_PASSING

# The run log stores them by these names, which no placeholder can have.
THEIR_LEVEL, JOINED, LAST_PASSED, WHERE, ROLLED = ":level", ":joined", ":passed", ":channel", ":roll"


def note_facts_of(card: Branch, situation: Situation) -> None:
    """Its boundaries name what it asks about. The card has just read each of these, so none is loaded for this."""
    facts, member, channel_id = situation.facts, mention_of(situation.member), situation.event.channel_id
    for trait in () if "value" in card.fields else card.boundaries():
        if trait == "level":
            # In a jump over several levels, each level-up is judged at its own level.
            is_just_reached = situation.event.kind == LEVEL_UP and situation.who is None
            level = situation.event.values["level"] if is_just_reached else facts[LEVEL]
            situation.noted(THEIR_LEVEL, Typed(ValueType.NUMBER, level), member)
        elif trait == SECONDS_IN_SERVER:
            situation.noted(JOINED, Typed(ValueType.DATE, situation.member.joined_at), member)
        elif trait.startswith(SECONDS_SINCE_PASSING):
            situation.noted(LAST_PASSED, Typed(ValueType.DATE, facts[PASSED_AT.of(card.id)]), member)
        elif trait == CHANNEL and channel_id:
            situation.noted(WHERE, Typed(ValueType.CHANNEL, Mention.of(ValueType.CHANNEL, channel_id)))
        elif trait.startswith(ROLL):
            roll = facts[DICE_ROLL.of(Draw(card.id, situation.notes.draws))]
            situation.noted(ROLLED, Typed(ValueType.NUMBER, roll))
