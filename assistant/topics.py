"""The part of the prompt that depends on the request: the topics that it calls for, and examples, within a budget."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from django.utils import translation

from assistant.catalogue import common_cards, further_cards, in_full
from assistant.examples import BY_KIND, STARTS
from assistant.guides import GUIDES, Guide
from assistant.hints import is_named_in, plain
from assistant.mentions import scalars_in
from assistant.tokens import estimated_tokens
from commands.tools import Command, Context, Result, subject_of
from graphs.document.graph import Json, Kind
from graphs.document.scope import Scope
from graphs.document.server_fields import ServerField
from graphs.language.catalogue import CardType, card_types

# For the fixed part, the server, the graph on screen, topics and examples. The last two get what the others leave, so
# new cards do not lengthen the prompt. With tools and hints, that keeps it under 4,000 tokens for a 20-card graph.
BUDGET_TOKENS = 2950
# Topics and examples get at least this much, however large the graph is.
LEAST_ROOM_TOKENS = 700
# Topics leave this much to examples, without which a small model loses the form of an answer.
EXAMPLES_TOKENS = 200
MAX_TOPIC_EXAMPLES = 3
STORED_VALUE = re.compile(r"\{\w+\.\w")


@dataclass(frozen=True)
class Topic:
    name: str
    kind: Kind
    cards: Sequence[type[CardType]]
    guide: Guide | None = None

    @cached_property
    def text(self) -> str:
        with translation.override(None):
            lines = [in_full(each, with_help=self.guide is None) for each in self.cards]
        return "\n".join(filter(None, [*lines, self.guide.rules if self.guide else ""]))

    @property
    def example(self) -> str:
        example = self.guide and self.guide.example
        if not example or (self.kind != "command" and self.guide and self.guide.example_has_options):
            return ""
        return replace(example, screen=STARTS[self.kind]).text([*common_cards(self.kind), *self.cards])

    def fits_words(self, text: str) -> bool:
        if self.guide is None:
            return any(is_named_in(text, each) for each in self.cards)
        return bool(self.guide.cues and re.search(rf"(?<!\w)(?:{self.guide.cues})", plain(text)))


class Lesson(NamedTuple):
    # The same for most requests about a graph.
    usual_examples: str
    # The topics and their examples.
    for_this_request: str
    topics: list[Topic]
    # All the cards that the prompt describes in full.
    cards: list[type[CardType]]


def topics_for(kind: Kind) -> dict[str, Topic]:
    guided = {card_type: name for name, guide in GUIDES.items() for card_type in guide.cards}
    cards: dict[str, list[type[CardType]]] = defaultdict(list, {name: [] for name in GUIDES})
    for each in further_cards(kind):
        cards[guided.get(each.type, each.__module__)].append(each)
    # A guide whose cards all belong to the other kind of graph is left out.
    usable = {name: listed for name, listed in cards.items() if listed or not GUIDES[name].cards}
    return {name: Topic(name, kind, listed, GUIDES.get(name)) for name, listed in usable.items()}


def called_for(scope: Scope, *, request: str, screen: Iterable[Json], previous_request: str) -> list[Topic]:
    """The most needed first. `screen` is cards, each with "type" and "fields"."""
    topics = topics_for(scope.kind)
    options = {"choices" if each.choices else each.type for each in scope.command.options.values()}
    names = [
        *(["values"] if values_named_in(request, scope) else []),
        *(name for name, topic in topics.items() if topic.fits_words(request)),
        *(name for name, guide in GUIDES.items() if options.intersection(guide.options)),
        *_used_by(screen, topics),
        *(name for name, topic in topics.items() if topic.fits_words(previous_request)),
    ]
    return _with_foundations(names, topics)


def values_named_in(text: str, scope: Scope) -> list[str]:
    words = set(re.findall(r"\w+", plain(text)))
    return [name for name in scope.value_types if plain(name).partition(".")[2] in words]


def _with_foundations(names: Iterable[str], topics: dict[str, Topic]) -> list[Topic]:
    def with_its_own(name: str) -> Iterator[str]:
        yield name
        for foundation in GUIDES[name].builds_on if name in GUIDES else ():
            yield from with_its_own(foundation)

    return [topics[name] for name in dict.fromkeys(each for name in names for each in with_its_own(name))]


def _used_by(cards: Iterable[Json], topics: dict[str, Topic]) -> Iterator[str]:
    by_card = {each.type: name for name, topic in topics.items() for each in topic.cards}
    for card in cards:
        card_type, fields = card_types().get(card["type"]), card["fields"]
        if card["type"] in by_card:
            yield by_card[card["type"]]
        if fields.get("who"):
            yield "who"
        for name, field in card_type.fields.items() if card_type else ():
            if field.advanced and fields.get(name):
                yield "buttons" if name in ("buttons", "menu") else "embeds"
            if field.is_formula(fields.get(name)) and field.kind != "operand":
                yield "chosen_roles" if isinstance(field, ServerField) else "formulas"
        if any(map(STORED_VALUE.search, scalars_in(fields))):
            yield "values"


def lesson(kind: Kind, wanted: Sequence[Topic], *, beside: str, is_an_edit: bool) -> Lesson:
    """`beside` is the other text that the budget covers."""
    room = max(BUDGET_TOKENS - estimated_tokens(beside), LEAST_ROOM_TOKENS)
    described = _fitting([each.text for each in wanted], room - EXAMPLES_TOKENS)
    topics = [each for each in wanted if each.text in described]
    special = [example for each in topics if (example := each.example)][:MAX_TOPIC_EXAMPLES]
    usual = [each.text(common_cards(kind)) for each in BY_KIND[kind]]
    # The last usual example asks a question back. Of the others, prefer edits for an edit, and new graphs for a new
    # one.
    by_likeness = sorted(range(len(usual) - 1), key=lambda at: bool(BY_KIND[kind][at].screen) != is_an_edit)
    by_need = [*special[:1], usual[by_likeness[0]], usual[-1], *special[1:], *(usual[at] for at in by_likeness[1:])]
    kept = _fitting(by_need, room - sum(map(estimated_tokens, described)))
    return Lesson(
        usual_examples=_examples(each for each in usual if each in kept),
        for_this_request="\n".join(
            filter(None, [*described, _examples(each for each in special[::-1] if each in kept)])
        ),
        topics=topics,
        cards=[*common_cards(kind), *(card for each in topics for card in each.cards)],
    )


def _examples(texts: Iterable[str]) -> str:
    joined = "\n\n".join(texts)
    return joined and f"Examples, from another server:\n\n{joined}\n\nEnd of the examples."


def about_attempted_cards(kind: Kind, attempted: Iterable[Json], *, described: Sequence[Topic]) -> str:
    """The topics that an attempt turned out to need."""
    topics, known = topics_for(kind), {each.name for each in described}
    needed = [each.text for each in _with_foundations(_used_by(attempted, topics), topics) if each.name not in known]
    return "\n".join(_fitting(needed, LEAST_ROOM_TOKENS))


def _fitting(texts: list[str], room: int) -> list[str]:
    kept = []
    for text in texts:
        if (size := estimated_tokens(text)) <= room:
            kept.append(text)
            room -= size
    return kept


def describe_cards(context: Context, arguments: Json) -> Result:
    """Describes cards that the prompt left out, because the request's words matched no topic or there was no room."""
    topics, words = topics_for(context.scope.kind), set(re.findall(r"\w+", subject_of(arguments)))
    names = [name for name, topic in topics.items() if words & {name, *(each.type for each in topic.cards)}]
    found = _with_foundations([*names, "who", "chosen_roles"] if names else topics, topics)
    values = ", ".join(f"{name} ({value_type})" for name, value_type in context.scope.value_types.items())
    lines = [*(each.text for each in found), values and f"This server's values: {values}"]
    return Result("\n".join(filter(None, lines)))


DESCRIBE_CARDS = Command("describe_cards", "Explains “More cards” and formulas.", describe_cards, subject="card types")
