"""What depends on the way from a trigger to a card."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from graphs.cards.actions import Wait
from graphs.cards.schedule import OnSchedule
from graphs.document.graph import Graph
from graphs.document.problems import Problem, warning
from graphs.document.schedules import MAX_SCHEDULES
from graphs.engine import runner
from graphs.language.catalogue import Loop, Trigger, card_types


def path_problems(graph: Graph, runnable: Graph) -> Iterator[Problem]:
    reach, loaded = reach_by_trigger_type(graph), runner.compiled(runnable).cards
    for card in graph.cards:
        card_type = card_types().get(card.type)
        triggers = [trigger for trigger, reached in reach.items() if card.id in reached]
        if card_type is None:
            continue
        if not triggers:
            yield warning(
                "unreachable", _("No trigger leads here, so this card never runs. Link it, or remove it."), card.id
            )
        elif (
            (card_type.category != "action" or card_type is Wait)
            and not (issubclass(card_type, Trigger) and card_type.acts_by_itself)
            and not graph.links_from[card.id]
        ):
            yield warning("dead_end", _("Nothing follows this card. Link it to an action."), card.id)
        elif issubclass(card_type, Loop) and all(link.port != "each" for link in graph.links_from[card.id]):
            yield warning(
                "dead_end", _("Nothing follows its port “each”. Link the cards that it should repeat."), card.id
            )
        needs_channel = loaded[card.id].uses_the_events_channel if card.id in loaded else card_type.needs_channel
        if card.id in loaded and loaded[card.id].uses_the_events_message:
            yield from _no_message(card.id, triggers)
        if needs_channel and (nowhere := next((each for each in triggers if not each.has_channel), None)):
            message = _(
                "“%(trigger)s” happens in no channel, so this card cannot follow it. To say something, use “Send DM” "
                "or “Send message”."
            )
            yield Problem("no_channel", message % {"trigger": nowhere.label}, card.id)
    if len(schedules := [card for card in graph.cards if card.type == OnSchedule.type]) > MAX_SCHEDULES:
        message = _("A graph may have at most %(limit)d schedules.") % {"limit": MAX_SCHEDULES}
        yield Problem("too_large", message, schedules[MAX_SCHEDULES].id)


def _no_message(card_id: str, triggers: list[type[Trigger]]) -> Iterator[Problem]:
    if trigger := next((each for each in triggers if not each.has_message), None):
        message = _("“%(trigger)s” is about no message. Name one on the card that sends it, and give that name here.")
        yield Problem("no_message", message % {"trigger": trigger.label}, card_id, "message")


def reach_by_trigger_type(graph: Graph) -> dict[type[Trigger], set[str]]:
    used = dict.fromkeys(card_types().get(card.type) for card in graph.cards)
    return {
        trigger: graph.reached_from(card.id for card in graph.cards if card.type == trigger.type)
        for trigger in used
        if trigger and issubclass(trigger, Trigger)
    }
