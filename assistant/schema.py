"""The JSON schema of an answer, from the catalogue, this server's roles and channels, and the cards on screen."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from assistant.catalogue import usual_fields
from assistant.field_schemas import TEXT, FieldSchemas, closed_object, or_null
from assistant.pages import SUGGEST_PAGE, pages_for
from graphs.document.graph import Graph, Json
from graphs.document.scope import Scope
from graphs.language.catalogue import CardType, Trigger, card_types_for

# Providers allow 1,000 enum values in all. Roles and channels take up to 250 each, and each card's id counts twice.
MAX_IDS = 100
# Each combination is one more choice in the schema.
MAX_FIELDS_SET_AT_ONCE = 2


@dataclass(frozen=True)
class AdditionsKey:
    """All that the schemas of `add_card` depend on. A field's schema reads only these names from `scope`."""

    card_types: tuple[type[CardType], ...]
    role_names: tuple[tuple[int, str], ...]
    channel_names: tuple[tuple[int, str], ...]
    scope: Scope = field(compare=False)


def answer_schema(scope: Scope, screen: Graph, *, may_draft: bool) -> Json:
    """With `may_draft`, a tool has added cards that are not on screen, and operations may name those too."""
    usable = card_types_for(scope.kind)
    names = tuple(scope.role_names.items()), tuple(scope.channel_names.items())
    additions, shared_schemas = _additions(AdditionsKey(tuple(usable), *names, scope))
    schemas = shared_schemas.copy()
    ids = _ids_by_type(screen) if len(screen.cards) <= MAX_IDS and not may_draft else None
    # A port is any text, since a switch that the same answer adds has one for each case.
    link = {"from": TEXT, "port": TEXT, "to": TEXT}
    operations = [
        *additions,
        *_changes(usable, ids, schemas),
        _operation("connect", **link),
        *([_operation("disconnect", **link)] if screen.links or may_draft else []),
        *([_operation("remove_card", card=_one_of(ids and list(screen.by_id)))] if ids != {} else []),
        _operation(SUGGEST_PAGE, page={"enum": list(pages_for(scope.kind))}),
    ]
    answer = {"reasoning": TEXT, "operations": {"type": "array", "items": {"anyOf": operations}}, "message": TEXT}
    return closed_object(answer) | {"$defs": schemas.definitions}


def _ids_by_type(screen: Graph) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for card in screen.cards:
        ids[card.type].append(card.id)
    return dict(ids)


@lru_cache(maxsize=8)
def _additions(key: AdditionsKey) -> tuple[list[Json], FieldSchemas]:
    """Most of the schema, which does not depend on the request. The result is shared, so nobody may change it."""
    schemas = FieldSchemas(key.scope)
    return [_addition(each, schemas) for each in key.card_types], schemas


def _addition(card_type: type[CardType], schemas: FieldSchemas) -> Json:
    fields = schemas.named(f"{card_type.type}_fields", schemas.of_new_card(card_type))
    # Where it may be left out, a small model does so, and the card never runs.
    after = {} if issubclass(card_type, Trigger) else {"after": TEXT}
    return _operation("add_card", ref=TEXT, type={"enum": [card_type.type]}, fields=fields, **after)


def _changes(usable: list[type[CardType]], ids: dict[str, list[str]] | None, schemas: FieldSchemas) -> Iterator[Json]:
    """A card can only be given the fields of its own type."""
    for each in usable:
        if each.fields and (ids is None or each.type in ids):
            fields = schemas.named(f"{each.type}_changes", _changed_fields(each, schemas))
            yield _operation("set_fields", card=_one_of(ids and ids[each.type]), fields=fields)


def _changed_fields(card_type: type[CardType], schemas: FieldSchemas) -> Json:
    """Here null empties a field, so it cannot stand for one that is left out, as it usually does in a strict schema."""
    values = {
        name: schemas.of_field(each) if each.required else or_null(schemas.of_field(each))
        for name, each in card_type.fields.items()
    }
    sizes = range(1, MAX_FIELDS_SET_AT_ONCE + 1)
    usual = usual_fields(card_type)
    chosen = [names for size in sizes for names in itertools.combinations(usual, size)]
    chosen += [(name,) for name in values if name not in usual]
    return {"anyOf": [closed_object({name: values[name] for name in names}) for names in chosen]}


def _one_of(ids: object) -> Json:
    return {"enum": ids} if ids else TEXT


def _operation(name: str, **properties: Json) -> Json:
    return closed_object({"op": {"enum": [name]}, **properties})
