"""Warnings about a command that rewards the wrong member, or that lets any member reward anyone, or without limit."""

from collections.abc import Callable, Iterator

from django.utils.translation import gettext as _

from graphs.cards.conditions import HasRole, Once
from graphs.cards.interactions import ADDRESSEE, Pressed
from graphs.document.formulas import Call, parts_of
from graphs.document.graph import Graph
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.engine import runner
from graphs.language import events
from graphs.language.catalogue import Action, Branch, CardType, Trigger
from graphs.language.events import COMMAND_USED

# The events that a member can cause as often as they like.
AT_WILL = (
    events.MESSAGE_SENT,
    events.MESSAGE_EDITED,
    events.REACTION_ADDED,
    events.REACTION_REMOVED,
    events.VOICE_JOINED,
    events.VOICE_LEFT,
    events.BUTTON_PRESSED,
    events.MENU_CHOSEN,
    events.FORM_SUBMITTED,
)
CHOSEN_BY_THE_MEMBER = ("mentioned", "replied_to", "author", ADDRESSEE)

# Whether a member is held back by leaving this card by this port.
Guard = Callable[[CardType, str], bool]


def openness_warnings(graph: Graph, scope: Scope) -> Iterator[Problem]:
    """Every card of the graph must be able to run."""
    yield from _unused_member_option(graph, scope)
    at_will = AT_WILL if scope.command.allowed_roles else (*AT_WILL, COMMAND_USED)
    members = [*_options(scope, "user"), *CHOSEN_BY_THE_MEMBER]
    for card in _actions_reached(graph, at_will, _asks_who_they_are):
        if card.changes_standing and card.subject in members:
            message = _(
                "Any member can do this to anyone they choose. Limit the command to a role, or check “Has role” first."
            )
            yield warning("open_to_anyone", message, card.id)
    for card in _actions_reached(graph, AT_WILL if scope.command.has_cooldown else at_will, _limits_uses):
        if card.adds_up:
            message = _(
                "Any member can repeat this without limit. Put “Once per member” before it, or make it cost something."
            )
            yield warning("unlimited", message, card.id)
    for name in _options(scope, "integer", "number"):
        if scope.command.options[name].max_value is None and COMMAND_USED in at_will:
            yield from _unbounded_amounts(graph, name)


def _options(scope: Scope, *types: str) -> list[str]:
    return [name for name, option in scope.command.options.items() if option.type in types]


def _names_read(card: CardType) -> set[str]:
    return {name for names in card.names_read.values() for name in names}


def _asks_who_they_are(card: CardType, port: str) -> bool:
    if isinstance(card, Pressed):
        return bool(card.roles) or card.only_addressee
    if isinstance(card, HasRole):
        return port == "yes" and not card.is_about_another
    return (
        card.type == "compare"
        and port == "yes"
        and card.values["test"] == "="
        and card.values["value"] in ("member", "member.id")
    )


def _limits_uses(card: CardType, port: str) -> bool:
    if isinstance(card, Once):
        return port == "yes"
    reads_state = isinstance(card, Branch) and any("." in name or name in ("xp", "level") for name in _names_read(card))
    return reads_state or (_asks_who_they_are(card, port) and not (isinstance(card, Pressed) and not card.roles))


def _actions_reached(graph: Graph, at_will: tuple[str, ...], guard: Guard) -> list[Action]:
    """From an event that a member can cause at will, by some way that passes no guard."""
    cards = runner.compiled(graph).cards
    starts = [key for key, each in cards.items() if isinstance(each, Trigger) and each.event in at_will]
    if not starts:
        return []
    open_links = (link for link in graph.links if not guard(cards[link.source], link.port))
    reached = graph.with_parts(graph.cards, open_links).reached_from(starts)
    return [card for card in cards.values() if card.id in reached and isinstance(card, Action)]


def _unbounded_amounts(graph: Graph, option: str) -> Iterator[Problem]:
    def checks_it(card: CardType, port: str) -> bool:
        return (isinstance(card, Branch) and option in _names_read(card)) or _asks_who_they_are(card, port)

    for card in _actions_reached(graph, (COMMAND_USED,), checks_it):
        parts = (part for formulas in card.formulas.values() for each in formulas for part in parts_of(each))
        is_capped = any(isinstance(part, Call) and part.function == "min" for part in parts)
        if card.adds_up and option in _names_read(card) and not is_capped:
            message = _("Any member can choose this amount through {%(name)s}. Give that option a highest value.")
            yield warning("unlimited", message % {"name": option}, card.id)


def _unused_member_option(graph: Graph, scope: Scope) -> Iterator[Problem]:
    members, compiled = _options(scope, "user"), runner.compiled(graph)
    starts = [trigger.id for trigger in compiled.triggers.get(COMMAND_USED, ())]
    if not members or not starts:
        return
    reached = graph.reached_from(starts)
    cards = [card for card in compiled.cards.values() if card.id in reached]
    actions = [card for card in cards if isinstance(card, Action)]
    if any(card.is_about_another for card in actions):
        return
    on_the_user = [card for card in actions if "who" in card.fields and "who" not in card.filled]
    for card in on_the_user:
        message = _(
            "This acts on whoever uses the command, and no card acts on {%(name)s}. Choose one of them under “Who”."
        )
        yield warning("member_option_unused", message % {"name": members[0]}, card.id, "who")
    if not on_the_user and not any(name.partition(".")[0] in members for card in cards for name in _names_read(card)):
        message = _("No card uses the option {%(name)s}.") % {"name": members[0]}
        yield warning("member_option_unused", message, starts[0])
