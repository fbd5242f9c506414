"""Turns most messages away with one search, however many graphs listen for messages."""

import re
from collections.abc import Iterable

from graphs.cards.message_triggers import PATTERN, MessageMatches, MessageSent, folded
from graphs.language.catalogue import Trigger
from graphs.language.events import Event


class MessageFilter:
    def __init__(self, triggers: Iterable[Trigger]) -> None:
        texts, self.channels, self.others = set[str](), set[int](), list[Trigger]()
        for trigger in triggers:
            if isinstance(trigger, MessageMatches) and trigger.match != PATTERN:
                texts.add(folded(trigger.text))
            elif type(trigger) is MessageSent and trigger.channel:
                self.channels.add(trigger.channel)
            else:
                self.others.append(trigger)
        self.texts = re.compile("|".join(map(re.escape, sorted(texts)))) if texts else None

    def may_match(self, event: Event) -> bool:
        """False only if no trigger matches."""
        return (
            bool(self.texts and self.texts.search(folded(event.text)))
            or not self.channels.isdisjoint((event.channel_id, *event.parents))
            or any(each.formulas or each.matches(event) for each in self.others)
        )
