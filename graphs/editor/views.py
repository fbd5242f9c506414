from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _

from graphs.document.graph import Json
from graphs.document.values import ValueType
from graphs.editor.card_topics import describe_topics, for_palette
from graphs.editor.message_previews import has_preview
from graphs.editor.transfer import servers_to_copy_to
from graphs.language.catalogue import card_types_for, describe
from graphs.language.names import RESERVED
from graphs.models import SavedGraph
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import reward_graph_of, scope_of
from tomori.servers.access import editable_server_for, may_edit, server_for
from tomori.servers.api import channel_names, describe_server
from tomori.servers.snapshot import snapshot_of
from tomori.web.pages import SignedInRequest


def reward_graph(request: SignedInRequest, server_id: int) -> HttpResponse:
    return _named_editor(request, reward_graph_of(server_for(request.user, server_id)))


def named_graph(request: SignedInRequest, server_id: int, graph_id: int) -> HttpResponse:
    graphs = server_for(request.user, server_id).graphs
    return _named_editor(request, get_object_or_404(graphs, pk=graph_id, kind=SavedGraph.Kind.REWARD))


def _named_editor(request: SignedInRequest, saved: SavedGraph) -> HttpResponse:
    back = {"url": reverse("graphs", args=[saved.server_id]), "label": _("All graphs")}
    return editor(request, saved, title=saved.title, extra={"back": back})


def graph_list(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = server_for(request.user, server_id)
    assert server.team
    others = servers_to_copy_to(reward_graph_of(server), request.user)
    props = {
        "team": server.team.slug,
        "server": str(server.pk),
        "canEdit": may_edit(request.user, server),
        "otherServers": [{"id": str(each.pk), "name": str(each)} for each in others],
        "runLog": reverse("run_log", args=[server.pk]),
    }
    return render(request, "graphs/list.html", {"server": server, "props": props})


def editor(request: SignedInRequest, saved: SavedGraph, *, title: str, extra: Json | None = None) -> HttpResponse:
    """The editor page for any graph, which the caller has fetched through a guard. `extra` joins the page's props:
    `back`, as {"url", "label"}, is drawn as a link, and `command` goes to the assistant with each question."""
    props = editor_props(request, saved) | {"title": title} | (extra or {})
    return render(request, "graphs/editor.html", {"server": saved.server, "title": title, "props": props})


def editor_props(request: SignedInRequest, saved: SavedGraph) -> Json:
    server, scope, graph = saved.server, scope_of(saved), live_graph(saved)
    chosen = [card.fields.get("channel", "") for card in graph.cards]
    assert server.team
    return {
        "id": saved.pk,
        "title": saved.title,
        "enabled": saved.enabled,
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
    }


def values(request: SignedInRequest, server_id: int) -> HttpResponse:
    server = editable_server_for(request.user, server_id)
    props = {
        "server": describe_server(snapshot_of(server)),
        "timezone": server.timezone,
        "types": [{"value": each.value, "label": each.label} for each in ValueType],
    }
    return render(request, "graphs/values.html", {"server": server, "props": props})
