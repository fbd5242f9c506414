"""The JSON schema of an answer, from the catalogue and this server's real roles and channels."""

from graphs.catalogue import CardType, card_types_for
from graphs.document import Json
from graphs.scope import Scope

TEXT: Json = {"type": "string"}


def answer_schema(scope: Scope) -> Json:
    usable = card_types_for(scope.kind)
    ports = sorted({port for card_type in usable for port in card_type.ports})
    changeable = [_fields(card_type, scope, whole=False) for card_type in usable if card_type.fields]
    operations = [
        *(_operation("add_card", ref=TEXT, type={"enum": [each.type]}, fields=_fields(each, scope)) for each in usable),
        _operation("set_fields", card=TEXT, fields={"anyOf": changeable}),
        _operation("connect", "disconnect", **{"from": TEXT}, port={"enum": ports}, to=TEXT),
        _operation("remove_card", card=TEXT),
    ]
    return _object(
        {"reasoning": TEXT, "message": TEXT, "operations": {"type": "array", "items": {"anyOf": operations}}}
    )


def _fields(card_type: type[CardType], scope: Scope, *, whole: bool = True) -> Json:
    required = [name for name, field in card_type.fields.items() if field.required and whole]
    return _object({name: field.schema(scope) for name, field in card_type.fields.items()}, required)


def _operation(*names: str, **properties: Json) -> Json:
    return _object({"op": {"enum": list(names)}, **properties})


def _object(properties: Json, required: list[str] | None = None) -> Json:
    required = list(properties) if required is None else required
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
