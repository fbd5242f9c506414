"""Reads what the model said, and checks any edit in it against the catalogue and the server."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext as _

from assistant.after import with_connections
from assistant.foreign_ids import foreign_id_problems
from assistant.mentions import unknown_mention_problems, with_ids_in_mentions
from assistant.pages import split_off_page
from graphs.document.graph import Card, Graph, Json, read_graph
from graphs.document.problems import InvalidGraph, Problem, blocking
from graphs.document.scope import Scope
from graphs.engine.cleaning import clean_fields, clean_graph
from graphs.engine.operations import AddCard, Editing, Operation, SetFields, read_operations
from graphs.engine.validation import find_problems, inherited_problems
from graphs.language.catalogue import Action, CardType, Condition, card_types
from tomori.core.text import shorten
from tomori.llm.calls import Completion
from tomori.llm.responses import json_objects
from tomori.llm.strict_schema import without_nulls

MAX_TEXT = 20_000
# Shown its own endless answer, a model continues it.
MAX_CUT_OFF_TEXT = 300
ANSWER_KEYS = {"message", "operations", "graph"}
BEGINS_AN_ANSWER = re.compile(r'^\s*(?:```\w*\s*)?[{\[]\s*(?:["\'{}]|$)|["\'](?:operations|op|cards)["\']\s*:')


@dataclass(frozen=True)
class Findings:
    """An edit as it is stored, with names turned into ids, and what is wrong with it."""

    problems: list[Problem]
    operations: list[Json] = field(default_factory=list)
    whole_graph: Json | None = None
    # Each card, by the name that the problems use for it.
    cards: dict[str, Card] = field(default_factory=dict)
    # Those of its warnings that are nearly always the model's mistake.
    doubts: frozenset[Problem] = frozenset()

    def with_doubts_blocking(self) -> "Findings":
        return replace(
            self, problems=[replace(each, blocks=True) if each in self.doubts else each for each in self.problems]
        )

    @property
    def blocks(self) -> bool:
        return bool(blocking(self.problems))


@dataclass(frozen=True)
class Said:
    message: str
    reasoning: str
    as_written: str
    operations: Any = None
    graph: Any = None
    unreadable: str = ""
    # The name of another page that the model suggests.
    page: str = ""

    @property
    def listed_operations(self) -> list[Json]:
        return [each for each in self.operations if isinstance(each, dict)] if isinstance(self.operations, list) else []

    def building_on(self, draft: list[Json]) -> "Said":
        """Puts a tool's draft before the operations, if they name the draft's new cards without adding them again."""
        sent = self.listed_operations
        drafted = {each["ref"] for each in draft if "ref" in each}
        named = {str(each.get(key)) for each in sent for key in ("card", "from", "to")}
        named |= {str(each.get("after")).partition(".")[0] for each in sent}
        if drafted & named and not drafted & {str(each.get("ref")) for each in sent}:
            return replace(self, operations=[*draft, *self.operations])
        return self

    def check(self, screen: Graph, scope: Scope, *, highest_number: int) -> Findings | None:
        """Validates the edit. Returns None if the answer has no edit."""
        if self.unreadable:
            return Findings([Problem("unreadable", self.unreadable)])
        editing = Editing(screen, scope, highest_number=highest_number)
        try:
            if self.operations:
                operations = read_operations(with_connections(with_ids_in_mentions(self.operations, scope), screen))
                stored = [_with_ids(each, screen, operations, scope) for each in operations]
                return replace(_findings(editing.apply(operations)), operations=stored)
            if self.graph:
                wanted = read_graph({"kind": scope.kind, **self.graph} if isinstance(self.graph, dict) else self.graph)
                wanted = read_graph(with_ids_in_mentions(wanted.as_json(), scope))
                return replace(_findings(editing.rebuild(wanted)), whole_graph=clean_graph(wanted, scope).as_json())
        except InvalidGraph as error:
            return Findings(error.problems)
        return None


def _findings(editing: Editing) -> Findings:
    """New cards go by the names that the model gave them, since it does not know their ids."""
    refs = {card_id: ref for ref, card_id in editing.refs.items()}
    graph, scope = editing.graph, editing.scope
    found = [*editing.problems, *find_problems(graph, scope), *foreign_id_problems(editing.original, graph, scope)]
    found += unknown_mention_problems(editing.original, graph, scope)
    # Problems in the person's own unfinished cards do not cost the model an attempt.
    inherited = inherited_problems(found, editing.original, graph, scope)
    found = [replace(problem, blocks=False) if problem in inherited else problem for problem in found]
    named = [replace(problem, card=refs.get(problem.card or "", problem.card)) for problem in found]
    return Findings(
        named,
        cards={refs.get(card_id, card_id): card for card_id, card in editing.cards.items()},
        doubts=frozenset(each for each, problem in zip(named, found, strict=True) if _is_doubtful(problem, editing)),
    )


def _is_doubtful(problem: Problem, editing: Editing) -> bool:
    """A new card that never runs, gives a role to those who have it, or is a condition asked after the action."""
    if problem.card not in editing.cards or problem.card in editing.original.by_id:
        return False
    before = (editing.cards.get(link.source) for link in editing.links if link.to == problem.card)
    is_too_late = _is_a(editing.cards[problem.card], Condition) and any(each and _is_a(each, Action) for each in before)
    return problem.code in ("unreachable", "already_held") or (problem.code == "dead_end" and is_too_late)


def _is_a(card: Card, category: type[CardType]) -> bool:
    return issubclass(card_types().get(card.type, CardType), category)


def _with_ids(operation: Operation, screen: Graph, operations: list[Operation], scope: Scope) -> Json:
    """Stores ids in place of names, so that renaming a role before Apply does not change the proposal."""
    stored = operation.model_dump(by_alias=True, exclude_none=True)
    if isinstance(operation, AddCard):
        stored["fields"] = clean_fields(operation.type, without_nulls(operation.fields) or {}, scope)
    elif isinstance(operation, SetFields):
        types = {card.id: card.type for card in screen.cards}
        types |= {each.ref: each.type for each in operations if isinstance(each, AddCard) and each.ref}
        stored["fields"] = clean_fields(types.get(operation.card, ""), operation.fields, scope)
    return stored


def read_answer(answer: Completion) -> Said:
    if answer.cut_off:
        # Even a complete JSON object in this text may be a draft that the model went on to correct.
        cause = _("The answer was cut off before its end. A shorter one is needed.")
        return Said("", shorten(answer.reasoning, MAX_TEXT), shorten(answer.text, MAX_CUT_OFF_TEXT), unreadable=cause)
    objects = [value for value, _start, _end in json_objects(answer.text)]
    # A model that thinks aloud may quote a draft before its answer.
    body = next((each for each in reversed(objects) if ANSWER_KEYS & each.keys() or "cards" in each), None)
    if body is None:
        return _without_json(answer)
    if not ANSWER_KEYS & body.keys():
        body = {"graph": body}
    reasoning = "\n\n".join(filter(None, [answer.reasoning, _text(body.pop("reasoning", ""))]))
    operations, page = split_off_page(body.get("operations"))
    said = Said(
        message=shorten(_text(body.get("message")), MAX_TEXT),
        reasoning=shorten(reasoning, MAX_TEXT),
        as_written=json.dumps(body, ensure_ascii=False),
        operations=operations,
        graph=body.get("graph"),
        page=page,
    )
    is_empty = not (said.message or said.operations or said.graph or said.page)
    return replace(said, unreadable=_("The answer was empty.")) if is_empty else said


def arguments_in(answer: Completion, tool: str, parameters: Json) -> Json | None:
    """The arguments for this tool, from a call of it or from plain JSON. A call of another tool gives none."""
    if answer.cut_off:
        return None
    given = [call.arguments for call in answer.tool_calls if call.name == tool and call.arguments]
    given += [without_nulls(value) or {} for value, _start, _end in json_objects(answer.text)]
    return next((each for each in given if each.keys() & parameters["properties"].keys()), None)


def _without_json(answer: Completion) -> Said:
    text = shorten(answer.text, MAX_TEXT)
    said = Said("", shorten(answer.reasoning, MAX_TEXT), text)
    if text and not BEGINS_AN_ANSWER.search(text):
        return replace(said, message=text)
    if not text:
        return replace(said, unreadable=_("The answer was empty."))
    return replace(said, unreadable=_("The answer was not one JSON object with “message” and “operations”."))


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""
