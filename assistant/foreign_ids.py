"""Keeps other servers' roles and channels out of a proposal, where the validator does not look."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from assistant.mentions import MENTION, changed_texts, with_texts_changed
from graphs.document.graph import Graph
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from tomori.servers.models import Channel, Role
from tomori.servers.snapshot import Snapshot
from tomori.web.api import MAX_ID

ID = re.compile(r"(?<![0-9])[0-9]{15,19}(?![0-9])")


def with_local_mentions(graph: Graph, source: Snapshot, here: Scope) -> Graph:
    """Replaces a mention of another server's role or channel with this server's of the same name, or else with plain
    text.
    """
    channels = {f"#{name}": f"<#{key}>" for key, name in here.channel_names.items()}
    local = channels | {f"@{name}": f"<@&{key}>" for key, name in here.role_names.items()}

    def moved(mention: re.Match[str]) -> str:
        name = source.channel_name(mention[2]) if mention[1] == "#" else source.role_name(mention[2])
        return local.get(name, name)

    cards = (
        card.model_copy(update={"fields": with_texts_changed(card.fields, lambda text: MENTION.sub(moved, text))})
        for card in graph.cards
    )
    return graph.with_parts(cards, graph.links)


def foreign_id_problems(screen: Graph, proposed: Graph, scope: Scope) -> Iterator[Problem]:
    """Finds other servers' ids inside text, and in any field if the bot has not yet seen this server."""
    snapshot = scope.snapshot
    for card_id, name, text in changed_texts(screen, proposed):
        if snapshot.is_known and ID.fullmatch(text):
            continue
        written = ID.findall(text) if ID.fullmatch(text) else [number for _sigil, number in MENTION.findall(text)]
        unknown = {int(each) for each in written} - snapshot.roles.keys() - snapshot.channels.keys()
        if unknown and (snapshot.is_known or _belong_elsewhere(unknown)):
            message = _("The id %(id)d is not one of this server's roles or channels. Use a name from here.")
            yield Problem("foreign_id", message % {"id": min(unknown)}, card_id, name)


def _belong_elsewhere(ids: set[int]) -> bool:
    storable = [each for each in ids if each <= MAX_ID]
    return any(model.objects.filter(pk__in=storable).exists() for model in (Role, Channel))
