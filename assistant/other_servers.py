"""The team's other servers: an inventory of bounded size, and tools to read the rest and to copy a graph."""

import json
import re

from django.db.models import F
from django.utils.translation import gettext as _

from assistant.compact import graph_for_model
from assistant.features import features_of
from assistant.foreign_ids import with_local_mentions
from commands.naming import named_in
from commands.tools import Command, Context, Result, subject_of
from graphs.document.graph import Graph, Json
from graphs.document.scope import Scope
from graphs.editor.transfer import with_names
from graphs.models import GraphVersion, SavedGraph
from graphs.runtime.live_graphs import graph_in, live_graph, live_versions
from tomori.core.errors import Refused
from tomori.core.text import shorten
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server
from tomori.servers.snapshot import Snapshot, snapshot_in, snapshot_of
from tomori.teams.models import Team

# About 1,500 tokens of detail, however many servers there are, and then names.
DETAIL_CHARACTERS = 5000
MAX_DETAILED = 4
NAMES_CHARACTERS = 1500
READ_CHARACTERS = 20_000
NOT_SHOWN = "not shown"


class OtherServers:
    def __init__(self, team: Team, here: Scope) -> None:
        self.here = here
        self.servers = {server.pk: server for server in team.servers.exclude(pk=here.snapshot.server.pk)}

    def tools(self) -> list[Command]:
        read = Command(
            "read_server",
            "Another server's features, settings and graphs.",
            self.read,
            subject="its name",
            private=True,
        )
        copy = Command(
            "copy_graph",
            "Drafts a copy of another server's graph into this one, with this server's roles and channels.",
            self.copy,
            subject="the server's name, then the graph's name or /name",
            private=True,
        )
        return [read, copy] if self.servers else []

    def named_in(self, text: str) -> list[int]:
        return named_in(text, {key: [str(server)] for key, server in self.servers.items()})

    def inventory(self, question: str) -> Json | None:
        """The servers that the question names come first, then those whose graphs were saved last."""
        if not self.servers:
            return None
        live = GraphVersion.objects.filter(graph__server__in=self.servers, number=F("graph__version"))
        drawn = live.order_by("-pk").values_list("graph__server", flat=True)[:100]
        named = self.named_in(question)
        ranked = [self.servers[key] for key in dict.fromkeys([*named, *drawn, *self.servers])]
        detailed: list[Json] = []
        for server in ranked[:MAX_DETAILED]:
            room = DETAIL_CHARACTERS - _size(detailed)
            described = self.describe(server, room, question)
            if _size(described) > room:
                break
            detailed.append(described)
            if NOT_SHOWN in described["graphs"].values() and server.pk not in named:
                break
        rest = ", ".join(map(str, ranked[len(detailed) :]))
        return {"servers": detailed} | ({"more, see read_server": shorten(rest, NAMES_CHARACTERS)} if rest else {})

    def one_named_in(self, text: str) -> Server:
        found = self.named_in(text) or list(self.servers)
        if len(found) > 1:
            names = shorten(", ".join(f"{self.servers[key]} ({key})" for key in found), NAMES_CHARACTERS)
            raise Refused(_("Name one of these servers: %(names)s") % {"names": names})
        return self.servers[found[0]]

    def read(self, context: Context, arguments: Json) -> Result:
        subject = subject_of(arguments)
        described = self.describe(self.one_named_in(subject), READ_CHARACTERS, subject)
        return Result(json.dumps(described, ensure_ascii=False))

    def copy(self, context: Context, arguments: Json) -> Result:
        subject = subject_of(arguments)
        server = self.one_named_in(subject)
        saved = _graph_to_copy(server, subject, context.saved)
        graph = self.portable(live_graph(saved), snapshot_of(server))
        refs = {card.id: f"copy_{number}" for number, card in enumerate(graph.cards, 1)}
        copied = graph.renamed(refs)
        operations = [
            *({"op": "add_card", "ref": card.id, "type": card.type, "fields": card.fields} for card in copied.cards),
            *({"op": "connect", **link.as_json()} for link in copied.links),
        ]
        return Result(
            json.dumps(graph_for_model(copied, self.here), ensure_ascii=False),
            "These cards and links are in your proposal already, so do not add them again. Send only further "
            "operations, such as set_fields on these ids wherever a role or channel should differ or is missing here.",
            operations=operations,
        )

    def portable(self, graph: Graph, snapshot: Snapshot) -> Graph:
        """The graph with names in place of ids. The model never sees another server's ids, so it cannot copy them."""
        return with_local_mentions(with_names(graph, Scope(snapshot, graph.kind)), snapshot, self.here)

    def describe(self, server: Server, room: int, about: str) -> Json:
        """Graphs that do not fit in `room` characters are only named."""
        configuration = configuration_of(server.pk)
        snapshot, kind = snapshot_in(configuration), self.here.kind
        versions = {each.graph: each for each in configuration.get(live_versions)}
        saved = sorted(versions, key=lambda each: (each.kind != kind, each.name not in about, each.name))
        graphs: Json = dict.fromkeys(map(_title, saved), NOT_SHOWN)
        described = {"name": str(server), "features": features_of(configuration, snapshot), "graphs": graphs}
        for each in saved[:MAX_DETAILED]:
            shown = graph_for_model(self.portable(graph_in(versions[each]), snapshot), self.here)
            if _size(described) + _size(shown) < room:
                graphs[_title(each)] = shown
        return described


def _graph_to_copy(server: Server, subject: str, target: SavedGraph) -> SavedGraph:
    graphs = {each.name: each for each in server.graphs.filter(kind=target.kind, version__gt=0)}
    if target.is_command:
        wanted = next((name for name in re.findall(r"/([\w-]+)", subject) if name in graphs), target.name)
    else:
        named = (name for name in graphs if name and name.casefold() in subject.casefold())
        wanted = max(named, key=len, default=target.name if target.name in graphs else "")
    if found := graphs.get(wanted) or (len(graphs) == 1 and next(iter(graphs.values()))):
        return found
    if not graphs:
        raise Refused(_("%(server)s has no graph of this kind.") % {"server": server})
    if target.is_command:
        raise Refused(_("Name one of its commands: %(names)s") % {"names": " ".join(map(_title, graphs.values()))})
    raise Refused(_("Name one of its graphs: %(names)s") % {"names": ", ".join(map(_title, graphs.values()))})


def _title(saved: SavedGraph) -> str:
    return saved.title if saved.name else saved.kind


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
