from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from graphs.document.graph import Json
from graphs.document.values import ValueType
from graphs.editor.card_topics import describe_topics, for_palette
from graphs.editor.message_previews import has_preview
from graphs.language.catalogue import card_types_for, describe
from graphs.language.names import RESERVED
from graphs.models import SavedGraph
from graphs.runtime.versions import live_graph, reward_graph_of, scope_of
from tomori.servers.access import editable_server_for, may_edit, server_for
from tomori.servers.api import channel_names, describe_server
from tomori.servers.snapshot import snapshot_of
from tomori.web.pages import SignedInRequest


def reward_graph(request: SignedInRequest, server_id: int) -> HttpResponse:
    saved = reward_graph_of(server_for(request.user, server_id))
    return editor(request, saved, title=saved.title)


def named_graph(request: SignedInRequest, server_id: int, graph_id: int) -> HttpResponse:
    graphs = server_for(request.user, server_id).graphs
    saved = get_object_or_404(graphs, pk=graph_id, kind=SavedGraph.Kind.REWARD)
    return editor(request, saved, title=saved.title)


def editor(request: SignedInRequest, saved: SavedGraph, *, title: str, extra: Json | None = None) -> HttpResponse:
    """The editor page for any graph, which the caller has fetched through a guard. `extra` joins the page's props:
    `back`, as {"url", "label"}, is drawn as a link, and `command` goes to the assistant with each question."""
    server, scope, graph = saved.server, scope_of(saved), live_graph(saved)
    chosen = [card.fields.get("channel", "") for card in graph.cards]
    assert server.team
    props = {
        "id": saved.pk,
        "title": title,
        "team": server.team.slug,
        "user": {"id": request.user.pk, "isOwner": server.team.owner_id == request.user.pk},
        "server": describe_server(scope.snapshot) | {"channel_names": channel_names(scope.snapshot, chosen)},
        "canEdit": may_edit(request.user, server),
        "version": saved.version,
        "graph": graph.as_json(),
        "catalogue": [
            describe(each) | for_palette(each) | {"has_preview": has_preview(each)}
            for each in card_types_for(scope.kind)
        ],
        "topics": describe_topics(),
        "placeholders": {**{name: str(label) for name, label in RESERVED.items()}, **scope.variables},
        **(extra or {}),
    }
    return render(request, "graphs/editor.html", {"server": server, "title": title, "props": props})


def values(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = editable_server_for(request.user, server_id)
    props = {
        "server": describe_server(snapshot_of(server)),
        "timezone": server.timezone,
        "types": [{"value": each.value, "label": each.label} for each in ValueType],
    }
    return render(request, "graphs/values.html", {"server": server, "props": props})
