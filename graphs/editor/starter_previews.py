"""What a template looks like in Discord, on a made-up server with the roles and channels that it asks for."""

from copy import deepcopy

from django.utils.translation import gettext as _

from graphs.document.command_rules import CommandRules, OptionRules
from graphs.document.graph import Graph, Json
from graphs.document.scope import Scope
from graphs.editor.message_previews import has_preview, preview_card
from graphs.editor.starters.building import Starter
from graphs.editor.trial import Trial
from graphs.language.catalogue import card_types
from graphs.language.samples import TEXT
from tomori.servers.models import Channel, Role, Server
from tomori.servers.snapshot import Snapshot

MAX_SHOWN = 2
ROLE_IDS, CHANNEL_IDS = (501, 502, 503), (601,)


def previews_of(starter: Starter, server: Server) -> list[Json]:
    """Those of its first cards that show something."""
    graph, scope = filled_in(starter), _scope_for(starter, server)
    shown = [card for card in graph.cards if has_preview(card_types()[card.type]) and card.type != "show_form"]
    trial = Trial(given={TEXT: _("Look what I made today!")})
    return [preview_card(card.id, graph, scope, trial) for card in shown[:MAX_SHOWN]]


def filled_in(starter: Starter) -> Graph:
    fields = {card.id: deepcopy(card.fields) for card in starter.graph.cards}
    for ask in starter.asks:
        ids = [str(each) for each in (ROLE_IDS if ask.kind == "role" else CHANNEL_IDS)][: None if ask.many else 1]
        for place in ask.places:
            *records, name = place["path"]
            holder = fields[place["card"]]
            for record in records:
                holder = holder[record]
            holder[name] = ids if place["as_list"] else ids[0]
    cards = (card.model_copy(update={"fields": fields[card.id]}) for card in starter.graph.cards)
    return starter.graph.with_parts(cards, starter.graph.links)


def _scope_for(starter: Starter, server: Server) -> Scope:
    names = [_("Artist"), _("Gamer"), _("Reader")]
    roles = {pk: Role(pk=pk, server=server, name=name, position=1) for pk, name in zip(ROLE_IDS, names, strict=True)}
    channels = {pk: Channel(pk=pk, server=server, name=_("general"), type=0) for pk in CHANNEL_IDS}
    options = {each["name"]: OptionRules(each["type"], True, each["choices"]) for each in starter.options}
    snapshot = Snapshot(server, roles, channels, None)
    return Scope(snapshot, starter.graph.kind, dict.fromkeys(options, ""), command=CommandRules(options))
