"""Graphs and servers in few tokens, with names in place of ids."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from assistant.mentions import with_names_in_mentions
from graphs.document.command_rules import OptionRules
from graphs.document.fields import is_blank
from graphs.document.graph import Graph, Json, Link
from graphs.document.scope import Scope
from graphs.language.catalogue import card_types, ports_of

# The prompt names this many stored values. The tool describe_cards lists them all.
MAX_VALUES = 12


def data(about: str, value: Any) -> str:
    """Wraps the value in a <data> block, escaped so that no text in it can close the block."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/")
    return f'<data about="{about}">{text}</data>'


def server_for_model(scope: Scope, *, first_values: Sequence[str] = ()) -> Json:
    """Roles that the bot cannot give, and channels in which it cannot write, are listed apart."""
    snapshot, server = scope.snapshot, scope.snapshot.server
    roles = {key: name for key, name in scope.role_names.items() if key != server.pk}
    channels, bot = scope.channel_names, snapshot.bot
    givable = {key for key in roles if snapshot.bot_can_change(key)}
    writable = {key for key in channels if bot is None or snapshot.may_write(bot, snapshot.channels[key])}
    described = {
        "name": server.name,
        "graph_kind": scope.kind,
        "time_zone": server.timezone,
        "roles": [name for key, name in roles.items() if key in givable],
        "roles_only_to_check": [name for key, name in roles.items() if key not in givable],
        "channels": [name for key, name in channels.items() if key in writable],
        "channels_only_to_check": [name for key, name in channels.items() if key not in writable],
        "values": _values(scope, first_values),
        "more_values": max(len(scope.value_types) - MAX_VALUES, 0),
        "command_placeholders": {
            name: _option(about, scope.command.options.get(name)) for name, about in scope.variables.items()
        },
    }
    return {key: value for key, value in described.items() if value or key in ("roles", "channels")}


def _values(scope: Scope, first: Sequence[str]) -> Json:
    """The names of the server's stored values, by type."""
    by_type = defaultdict(list)
    for name in list(dict.fromkeys([*first, *sorted(scope.value_types)]))[:MAX_VALUES]:
        by_type[scope.value_types[name].value].append(name)
    return dict(by_type)


def _option(about: str, rules: OptionRules | None) -> str:
    return f"{'' if rules.required else 'optional '}{rules.value_type}: {about}" if rules else about


def graph_for_model(graph: Graph, scope: Scope) -> Json:
    """Gives each card's incoming links as `after`, the same form in which the model adds a card."""
    after = defaultdict(list)
    for link in graph.links:
        after[link.to].append(_place(link, graph))
    cards = [
        {"id": card.id, "type": card.type, "fields": _fields_for_model(card.type, card.fields, scope)}
        | ({"after": ", ".join(after[card.id])} if after[card.id] else {})
        for card in graph.cards
    ]
    return {"cards": cards}


def _place(link: Link, graph: Graph) -> str:
    """A card's bare id stands for its first port, which on a loop is not "next"."""
    source = graph.by_id.get(link.source)
    is_the_only_port = link.port == "next" and (source is None or len(ports_of(source)) == 1)
    return link.source if is_the_only_port else f"{link.source}.{link.port}"


def operation_for_model(stored: Json, types_on_screen: dict[str, str], scope: Scope) -> Json:
    """Turns a stored operation's ids back into the names that the model wrote, since it would not recognise the ids."""
    card_type = stored.get("type") or types_on_screen.get(stored.get("card", ""), "")
    return stored | ({"fields": _fields_for_model(card_type, stored["fields"], scope)} if "fields" in stored else {})


def _fields_for_model(card_type: str, fields: Json, scope: Scope) -> Json:
    declared = card_types()[card_type].fields if card_type in card_types() else {}
    return {
        name: declared[name].with_ids_changed(value, lambda field, each: field.for_model(each, scope))
        if name in declared and not is_blank(value)
        else value
        for name, value in with_names_in_mentions(fields, scope).items()
    }
