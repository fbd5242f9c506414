"""The cards as the model reads them: the common ones in full, and the rest by name until a topic describes them."""

import re
from functools import cache
from typing import Any

from django.utils import translation

from graphs.cards.message_content import WritesMessage
from graphs.cards.message_triggers import CONTENT, PEOPLE
from graphs.cards.messages import SendMessage
from graphs.document.fields import Field, NumberField
from graphs.document.graph import Kind
from graphs.document.message_fields import RecordField
from graphs.document.server_fields import ServerField
from graphs.document.value_fields import ListField, WhoField
from graphs.language.catalogue import CardType, Condition, card_types_for
from graphs.language.functions import FUNCTIONS

# Every prompt describes these in full. Any other card adds only its name to a plain request's prompt.
COMMON = frozenset(
    {
        *("boost_started", "command_used", "level_reached", "level_up", "member_joined", "message_matches"),
        *("wordle_solved", "chance", "compare", "has_role", "in_channel", "is_booster", "level_range", "once"),
        *("time_in_server", "give_role", "grant_xp", "remove_role", "reply", "send_dm", "send_message", "wait"),
    }
)


def common_cards(kind: Kind) -> list[type[CardType]]:
    return [each for each in card_types_for(kind) if each.type in COMMON]


def further_cards(kind: Kind) -> list[type[CardType]]:
    return [each for each in card_types_for(kind) if each.type not in COMMON]


@cache
def function_names() -> list[str]:
    """The names of all formula functions. Some appear only in another function's help."""
    with translation.override(None):
        written = " ".join(f"{signature} {about}" for signature, about in FUNCTIONS.items())
    return list(dict.fromkeys(re.findall(r"(\w+)\(", written)))


def catalogue(kind: Kind) -> str:
    named = ", ".join(map(_in_short, further_cards(kind)))
    return "\n".join(["Cards (? marks an optional field):", *map(in_full, common_cards(kind)), f"More cards: {named}"])


def _in_short(card_type: type[CardType]) -> str:
    required = ", ".join(name for name, each in card_type.fields.items() if each.required)
    return f"{card_type.type}({required})" if required else card_type.type


def usual_fields(card_type: type[CardType]) -> dict[str, Field[Any]]:
    """The fields that are described with the card.

    Topics describe the rest. Embed fields are described only on Send message, which most often has an embed.
    """
    rare = ("style", "title", "color") if issubclass(card_type, WritesMessage) and card_type is not SendMessage else ()
    return {name: each for name, each in card_type.fields.items() if not each.advanced and name not in rare}


def in_full(card_type: type[CardType], *, with_help: bool = False) -> str:
    """Describes a card.

    `who` and the lists of allowed roles and channels are left out: the rules describe them once for all cards.
    """
    fields = usual_fields(card_type)
    allowed_lists = {each.allowed_in for each in fields.values() if isinstance(each, ServerField)}
    listed = ", ".join(
        f"{name}{'' if each.required else '?'}: {hint(each)}" + (f" ({each.help})" if with_help and each.help else "")
        for name, each in fields.items()
        if name not in allowed_lists and not isinstance(each, WhoField)
    )
    own = [name for name in getattr(card_type, "supplies", ()) if name not in (*CONTENT, *PEOPLE)]
    supplies = "".join(f" {{{name}}}" for name in own)
    ports = _unusual_ports(card_type) if with_help else ""
    return f"{card_type.category} {card_type.type}({listed}): {card_type.help}{supplies}{ports}"


def hint(field: Field[Any]) -> str:
    if isinstance(field, ListField):
        return f"[{hint(field.item)}]"
    if isinstance(field, RecordField):
        parts = (f"{name}{'' if each.required else '?'}: {hint(each)}" for name, each in field.fields.items())
        return f"{{{', '.join(parts)}}}"
    return f"{field.low}..{field.high}" if isinstance(field, NumberField) else field.hint()


def _unusual_ports(card_type: type[CardType]) -> str:
    if card_type.ports in (CardType.ports, Condition.ports) and not card_type.ports_from:
        return ""
    per_entry = f"{'1, 2…' if card_type.numbers_ports else 'one'} for each of {card_type.ports_from}"
    return f" Ports: {', '.join([*([per_entry] if card_type.ports_from else []), *card_type.ports])}."
