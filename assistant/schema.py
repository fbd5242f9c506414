"""The JSON schema of an answer, from the catalogue, this server's roles and channels, and the cards on screen."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from graphs.document.fields import Field
from graphs.document.graph import Graph, Json
from graphs.document.scope import Scope
from graphs.document.server_fields import ServerField
from graphs.language.catalogue import CardType, Trigger, card_types_for

TEXT: Json = {"type": "string"}
# Providers allow 1,000 enum values in all. Roles and channels take up to 250 each, and each card's id counts twice.
MAX_IDS = 100
# Each combination is one more choice in the schema.
MAX_FIELDS_SET_AT_ONCE = 2


def answer_schema(scope: Scope, screen: Graph, *, may_draft: bool) -> Json:
    """With `may_draft`, a tool has added cards that are not on screen, and operations may name those too."""
    usable = card_types_for(scope.kind)
    ids = _ids_by_type(screen) if len(screen.cards) <= MAX_IDS and not may_draft else None
    link = {"from": TEXT, "port": {"enum": sorted({port for each in usable for port in each.ports})}, "to": TEXT}
    operations = [
        *map(_addition, usable),
        *_changes(usable, ids),
        _operation("connect", **link),
        *([_operation("disconnect", **link)] if screen.links or may_draft else []),
        *([_operation("remove_card", card=_one_of(ids and list(screen.by_id)))] if ids != {} else []),
    ]
    # Named once, since every use of a list would count against those 1,000 values.
    definitions = {
        field.kind: field.schema(scope)
        for card_type in usable
        for field in card_type.fields.values()
        if isinstance(field, ServerField)
    }
    definitions |= {f"{each.type}_fields": _fields(each, scope) for each in usable}
    definitions |= {f"{each.type}_changes": _changed_fields(each, scope) for each in _changeable(usable, ids)}
    answer = {"reasoning": TEXT, "operations": {"type": "array", "items": {"anyOf": operations}}, "message": TEXT}
    return _object(answer) | {"$defs": definitions}


def _ids_by_type(screen: Graph) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for card in screen.cards:
        ids[card.type].append(card.id)
    return dict(ids)


def _addition(card_type: type[CardType]) -> Json:
    addition = _operation(
        "add_card", ref=TEXT, type={"enum": [card_type.type]}, fields=_ref(f"{card_type.type}_fields")
    )
    if not issubclass(card_type, Trigger):
        addition["properties"]["after"] = TEXT
    return addition


def _changeable(usable: list[type[CardType]], ids: dict[str, list[str]] | None) -> list[type[CardType]]:
    return [each for each in usable if each.fields and (ids is None or each.type in ids)]


def _changes(usable: list[type[CardType]], ids: dict[str, list[str]] | None) -> Iterator[Json]:
    """A card can only be given the fields of its own type."""
    for each in _changeable(usable, ids):
        yield _operation("set_fields", card=_one_of(ids and ids[each.type]), fields=_ref(f"{each.type}_changes"))


def _fields(card_type: type[CardType], scope: Scope) -> Json:
    schemas = {name: _value(field, scope) for name, field in card_type.fields.items()}
    return _object(schemas, [name for name, field in card_type.fields.items() if field.required])


def _changed_fields(card_type: type[CardType], scope: Scope) -> Json:
    """Here null empties a field, so it cannot stand for one that is left out, as it usually does in a strict schema."""
    schemas = {
        name: _value(field, scope) if field.required else {"anyOf": [_value(field, scope), {"type": "null"}]}
        for name, field in card_type.fields.items()
    }
    sizes = range(1, MAX_FIELDS_SET_AT_ONCE + 1)
    chosen = (names for size in sizes for names in itertools.combinations(schemas, size))
    return {"anyOf": [_object({name: schemas[name] for name in names}) for names in chosen]}


def _value(field: Field[object], scope: Scope) -> Json:
    return _ref(field.kind) if isinstance(field, ServerField) else field.schema(scope)


def _ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def _one_of(ids: object) -> Json:
    return {"enum": ids} if ids else TEXT


def _operation(name: str, **properties: Json) -> Json:
    return _object({"op": {"enum": [name]}, **properties})


def _object(properties: Json, required: list[str] | None = None) -> Json:
    required = list(properties) if required is None else required
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
