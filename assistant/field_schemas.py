"""The JSON schemas of cards' fields, from their declarations."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from assistant.catalogue import function_names, usual_fields
from graphs.document.durations import DurationField
from graphs.document.fields import ChoiceField, Field
from graphs.document.graph import Json
from graphs.document.message_fields import RecordField
from graphs.document.scope import Scope
from graphs.document.server_fields import ServerField
from graphs.document.value_fields import ListField, MayNameRoleOrChannel
from graphs.language.catalogue import CardType

TEXT: Json = {"type": "string"}
# Of the functions, only these can give a role or a channel.
CHOOSING = ["if", "first", "pick"]


def _formula_pattern(functions: list[str], *other_starts: str) -> Json:
    """Restricts how a formula starts, so that a model under a grammar cannot slip from a word or a name into a formula.

    Double quotes are excluded, since such a grammar would let one end the JSON string.
    """
    starts = "|".join(["[{(]", f"({'|'.join(functions)})[(]", *other_starts])
    return TEXT | {"pattern": rf'^({starts})[^"\\]+$'}


def closed_object(properties: Json, required: list[str] | None = None) -> Json:
    required = list(properties) if required is None else required
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def or_null(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


class Variant(NamedTuple):
    """One set of fields that go together on a card."""

    properties: Json
    required: frozenset[str]

    def but(self, *, needs: Json, without: set[str]) -> "Variant":
        kept = {name: needs.get(name, schema) for name, schema in self.properties.items() if name not in without}
        return Variant(kept, self.required | frozenset(needs))

    def schema(self) -> Json:
        return closed_object(self.properties, [name for name in self.properties if name in self.required])


class FieldSchemas:
    """Each list of choices is in `definitions` once, since every copy counts against a provider's limit."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.definitions: Json = {}
        self._choices: dict[tuple[str, ...], Json] = {}

    def copy(self) -> "FieldSchemas":
        copied = FieldSchemas(self.scope)
        copied.definitions, copied._choices = dict(self.definitions), dict(self._choices)
        return copied

    def named(self, name: str, schema: Json) -> Json:
        self.definitions[name] = schema
        return {"$ref": f"#/$defs/{name}"}

    def of_field(self, field: Field[Any]) -> Json:
        if isinstance(field, MayNameRoleOrChannel):
            return TEXT
        return {"anyOf": [self._plain(field), self._formula(field)]} if field.takes_formula else self._plain(field)

    def of_new_card(self, card_type: type[CardType]) -> Json:
        """A strict schema lets few fields be left out, so those that exclude each other are separate variants."""
        usual, every = usual_fields(card_type), card_type.fields
        variants = [*self._variants(usual), *(self._variants(every) if usual != every else ())]
        return variants[0].schema() if len(variants) == 1 else {"anyOf": [each.schema() for each in variants]}

    def _variants(self, fields: dict[str, Field[Any]]) -> list[Variant]:
        required = frozenset(name for name, field in fields.items() if field.required)
        variants = [Variant({name: self.of_field(field) for name, field in fields.items()}, required)]
        for name, field in fields.items():
            if isinstance(field, ServerField) and field.allowed_in:
                variants = [each for old in variants for each in self._fixed_or_chosen(old, name, field)]
            elif isinstance(field, ChoiceField) and field.required:
                variants = [each for old in variants for each in self._by_choice(old, name, field, fields)]
        return variants

    def _fixed_or_chosen(self, variant: Variant, name: str, field: ServerField) -> Iterator[Variant]:
        """Two variants: a fixed name, or a formula together with the list of roles or channels that it may give."""
        if name not in variant.properties:
            yield variant
            return
        fixed = variant._replace(properties=variant.properties | {name: self._plain(field)})
        yield fixed.but(needs={}, without={field.allowed_in})
        allowed = variant.properties[field.allowed_in]
        yield variant.but(needs={name: self._formula(field), field.allowed_in: allowed}, without=set())

    def _by_choice(
        self, variant: Variant, name: str, field: ChoiceField, fields: dict[str, Field[Any]]
    ) -> Iterator[Variant]:
        """The fields that a choice calls for are always written, so that a small model cannot forget them."""
        dependent = {key: each.only_if for key, each in fields.items() if each.only_if and key in variant.properties}
        choices_by_unused = defaultdict(list)
        for choice in field.choices:
            unused = {key for key, (on, *values) in dependent.items() if on == name and choice not in values}
            unused |= {key for key, (on, *_values) in dependent.items() if on in unused}
            choices_by_unused[frozenset(unused)].append(choice)
        called_for = {key: or_null(variant.properties[key]) for key, (on, *_rest) in dependent.items() if on == name}
        for without, choices in choices_by_unused.items():
            yield variant.but(needs=called_for | {name: self._one_of(choices)}, without=set(without))

    def _plain(self, field: Field[Any]) -> Json:
        if isinstance(field, ListField):
            return {"type": "array", "items": self.of_field(field.item), "minItems": field.fewest}
        if isinstance(field, RecordField):
            parts = {name: self.of_field(each) for name, each in field.fields.items()}
            record = closed_object(parts, [name for name, each in field.fields.items() if each.required])
            return self.named("_".join(parts), record)
        if isinstance(field, ServerField):
            return self.named(field.kind, self.definitions.get(field.kind) or field.schema(self.scope))
        schema = field.schema(self.scope)
        return self._one_of(schema["enum"]) if "enum" in schema else schema

    def _formula(self, field: Field[Any]) -> Json:
        if isinstance(field, ServerField):
            return self.named("role_or_channel_formula", _formula_pattern(CHOOSING))
        if isinstance(field, DurationField):
            return self.named("duration_formula", _formula_pattern(function_names(), "[0-9]+[wdhms] ?[*/+-]"))
        formula = _formula_pattern(function_names(), "[0-9]+([.][0-9]+)? ?[*/%+-]")
        # A model that has opened a quote before a plain number must be able to close it.
        return self.named("number_formula", {"anyOf": [formula, TEXT | {"pattern": "^[0-9]+$"}]})

    def _one_of(self, choices: list[str]) -> Json:
        if (key := tuple(choices)) not in self._choices:
            self._choices[key] = self.named(f"choices_{len(self._choices) + 1}", {"enum": choices})
        return self._choices[key]
