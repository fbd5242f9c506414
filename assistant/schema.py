"""The JSON schema of an answer, from the catalogue and this server's real roles and channels."""

from graphs.catalogue import CardType, card_types_for
from graphs.document import Json
from graphs.scope import Scope

TEXT: Json = {"type": "string"}


def answer_schema(scope: Scope) -> Json:
    usable = card_types_for(scope.kind)
    ports = sorted({port for card_type in usable for port in card_type.ports})
    fields = {each: {name: field.schema(scope) for name, field in each.fields.items()} for each in usable}
    changeable = [_object(each, []) for each in fields.values() if each]
    operations = [
        *(_addition(card_type, schemas) for card_type, schemas in fields.items()),
        _operation("set_fields", card=TEXT, fields={"anyOf": changeable}),
        _operation("connect", "disconnect", **{"from": TEXT}, port={"enum": ports}, to=TEXT),
        _operation("remove_card", card=TEXT),
    ]
    return _object(
        {"reasoning": TEXT, "message": TEXT, "operations": {"type": "array", "items": {"anyOf": operations}}}
    )


def _addition(card_type: type[CardType], schemas: Json) -> Json:
    required = [name for name, field in card_type.fields.items() if field.required]
    return _operation("add_card", ref=TEXT, type={"enum": [card_type.type]}, fields=_object(schemas, required))


def _operation(*names: str, **properties: Json) -> Json:
    return _object({"op": {"enum": list(names)}, **properties})


def _object(properties: Json, required: list[str] | None = None) -> Json:
    required = list(properties) if required is None else required
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
