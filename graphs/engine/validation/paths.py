"""What depends on the way from a trigger to a card."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from graphs.cards.actions import Wait
from graphs.document.fields import PlaceholderField, TemplateField
from graphs.document.graph import Card, Graph
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.language.catalogue import Trigger, card_types
from graphs.language.placeholders import ALWAYS_SUPPLIED, PLACEHOLDER


def path_problems(graph: Graph, scope: Scope) -> Iterator[Problem]:
    reach = _reach_by_trigger_type(graph)
    for card in graph.cards:
        card_type = card_types().get(card.type)
        triggers = [trigger for trigger, reached in reach.items() if card.id in reached]
        if card_type is None:
            continue
        if not triggers:
            yield warning(
                "unreachable", _("No trigger leads here, so this card never runs. Link it, or remove it."), card.id
            )
        elif (card_type.category != "action" or card_type is Wait) and not graph.links_from[card.id]:
            yield warning("dead_end", _("Nothing follows this card. Link it to an action."), card.id)
        if card_type.needs_channel and (nowhere := next((each for each in triggers if not each.has_channel), None)):
            message = _(
                "“%(trigger)s” happens in no channel, so this card cannot follow it. To say something, use “Send DM” "
                "or “Send message”."
            )
            yield Problem("no_channel", message % {"trigger": nowhere.label}, card.id)
        yield from _placeholder_problems(card, triggers, scope)


def _reach_by_trigger_type(graph: Graph) -> dict[type[Trigger], set[str]]:
    used = dict.fromkeys(card_types().get(card.type) for card in graph.cards)
    return {
        trigger: graph.reached_from(card.id for card in graph.cards if card.type == trigger.type)
        for trigger in used
        if trigger and issubclass(trigger, Trigger)
    }


def _placeholder_problems(card: Card, triggers: list[type[Trigger]], scope: Scope) -> Iterator[Problem]:
    for name, field in card_types()[card.type].fields.items():
        text = card.fields.get(name)
        if not isinstance(field, TemplateField | PlaceholderField) or not isinstance(text, str):
            continue
        used = PLACEHOLDER.findall(text if isinstance(field, TemplateField) else f"{{{text}}}")
        for trigger in triggers:
            supplied = [*ALWAYS_SUPPLIED, *trigger.supplies, *scope.variables]
            if unknown := next((each for each in used if each not in supplied), None):
                message = _("“%(trigger)s” does not supply {%(name)s}. You can use: %(names)s.")
                names = " ".join(f"{{{each}}}" for each in dict.fromkeys(supplied))
                yield Problem(
                    "unknown_placeholder",
                    message % {"trigger": trigger.label, "name": unknown, "names": names},
                    card.id,
                    name,
                )
                break
