"""What the editor offers beside saving: testing, history, and graphs from elsewhere."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from graphs.document.formulas import MAX_LENGTH
from graphs.editor import completion, history, message_previews, transfer, trial, trial_chat
from graphs.editor.imported_ids import ids_to_keep
from graphs.editor.saving_api import Findings, GraphField, GraphOnScreen, VersionedGraph
from graphs.editor.shapes import (
    CardPreview,
    FunctionShape,
    NameShape,
    RehearsalShape,
    TestedCard,
    TestedChat,
    TestInput,
)
from graphs.editor.starter_previews import previews_of
from graphs.editor.starters import starters_for
from graphs.editor.trial_members import person_from
from graphs.models import SavedGraph
from graphs.runtime.fact_loading import LiveFacts
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.versions import saved_graph_for, scope_of
from tomori.core.errors import Refused
from tomori.discord import components
from tomori.servers.access import may_edit, servers_of
from tomori.servers.configuration import configuration_of
from tomori.web.api import DiscordIdField, Shape, View

MAX_NUMBER = 2**31 - 2


class OneGraph(View):
    @property
    def saved(self) -> SavedGraph:
        return saved_graph_for(self.user, self.kwargs["graph_id"])


class MadeUpEvent(GraphOnScreen):
    trigger = serializers.CharField(default="", allow_blank=True, help_text="A card's id or type.")
    member = DiscordIdField(default=None, allow_null=True, help_text="Someone whose roles and level to start from.")
    given = serializers.DictField(default=dict, help_text="Values for the answer's `inputs`, by name.")


class TestStep(Shape):
    kind = serializers.ChoiceField(trial_chat.STEP_KINDS, help_text="“wait” lets the next wait end.")
    message = serializers.IntegerField(min_value=0, default=0, help_text="The `number` of the pressed message.")
    name = serializers.CharField(default="", max_length=100, help_text="Of the button or the menu.")
    chosen = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), default=list, max_length=components.MAX_OPTIONS
    )
    by = serializers.IntegerField(min_value=0, default=0, help_text="A place in `cast`.")
    roles = serializers.ListField(child=DiscordIdField(), default=list, max_length=250, help_text="Beyond their own.")
    answers = serializers.DictField(
        child=serializers.CharField(allow_blank=True, max_length=components.MAX_ANSWER), default=dict
    )


class EventAndSteps(MadeUpEvent):
    steps = serializers.ListField(child=TestStep(), default=list, max_length=trial_chat.MAX_STEPS)


class Tried(Shape):
    chat = TestedChat()
    trigger = serializers.CharField()
    inputs = TestInput(many=True)
    event = serializers.CharField()
    path = TestedCard(many=True)
    outcome = serializers.ListField(child=serializers.CharField())
    fails = serializers.BooleanField(help_text="Whether some of the outcome is known not to happen.")
    left_out = serializers.ListField(child=serializers.CharField())


class TryingView(OneGraph):
    def trial(self, saved: SavedGraph, body: dict[str, Any]) -> dict[str, Any]:
        """Stored values are only for those who may edit the server."""
        member = saved.server.members.filter(account_id=body["member"] or 0).first()
        if body["member"] and member is None:
            raise Refused(_("That member is not in this server."))
        real = LiveFacts(configuration_of(saved.server_id), graph_id=saved.pk)
        return {
            "trigger": body["trigger"],
            "given": body["given"],
            "person": person_from(member, saved) if member else None,
            "real": real if may_edit(self.user, saved.server) else None,
        }


class TrialView(TryingView):
    @extend_schema(request=EventAndSteps, responses=Tried)
    def post(self, request: Request, graph_id: int) -> Response:
        """Run a made-up event through this graph. Nothing is stored or sent."""
        saved, body = self.saved, self.read(EventAndSteps)
        steps = [trial_chat.TesterInput(**each) for each in body["steps"]]
        return Response(trial.try_event(body["graph"], scope_of(saved), steps=steps, **self.trial(saved, body)))


class CardOnScreen(GraphOnScreen):
    card = serializers.CharField(max_length=64)


class PreviewedCard(CardOnScreen, MadeUpEvent):
    pass


class PreviewView(TryingView):
    @extend_schema(request=PreviewedCard, responses=CardPreview)
    def post(self, request: Request, graph_id: int) -> Response:
        """The message or the form of this card in a made-up event, without the parts that are filled in wrongly."""
        saved, body = self.saved, self.read(PreviewedCard)
        details = trial.Trial(**self.trial(saved, body))
        return Response(message_previews.preview_card(body["card"], body["graph"], scope_of(saved), details))


class TypedFormula(CardOnScreen, MadeUpEvent):
    formula = serializers.CharField(max_length=2 * MAX_LENGTH)


class FormulaResult(Shape):
    type = serializers.CharField(help_text="Empty where there is a problem.")
    result = serializers.CharField(help_text="In words, such as “12 (number)”.")
    problem = serializers.CharField()


class FormulaView(TryingView):
    @extend_schema(request=TypedFormula, responses=FormulaResult)
    def post(self, request: Request, graph_id: int) -> Response:
        """What a formula on this card gives in a made-up event."""
        saved, body = self.saved, self.read(TypedFormula)
        details = trial.Trial(**self.trial(saved, body))
        return Response(completion.try_formula(body["formula"], body["card"], body["graph"], scope_of(saved), details))


class Names(Shape):
    names = NameShape(many=True)
    stored = NameShape(many=True, help_text="Every stored value. “For each” can name these with no member.")
    functions = FunctionShape(many=True)


class NamesView(OneGraph):
    @extend_schema(request=CardOnScreen, responses=Names)
    def post(self, request: Request, graph_id: int) -> Response:
        """The names and functions that this card can use. A command's member options come first."""
        saved, body = self.saved, self.read(CardOnScreen)
        return Response(completion.names_at(body["card"], body["graph"], scope_of(saved)))


class VersionSummary(Shape):
    number = serializers.IntegerField()
    author = serializers.CharField(source="author.name", allow_null=True)
    note = serializers.CharField()
    created_at = serializers.DateTimeField()


class Earlier(Shape):
    before = serializers.IntegerField(min_value=0, max_value=MAX_NUMBER, default=MAX_NUMBER)


class VersionsView(OneGraph):
    @extend_schema(parameters=[Earlier], responses=VersionSummary(many=True), operation_id="graphs_versions_list")
    def get(self, request: Request, graph_id: int) -> Response:
        """Fifty at a time, newest first."""
        return Response(VersionSummary(history.list_versions(self.saved, **self.query(Earlier)), many=True).data)


class OldVersion(GraphOnScreen, Findings):
    live = VersionedGraph()
    rehearsal = RehearsalShape()


class LiveVersion(Shape):
    version = serializers.IntegerField(min_value=0, max_value=MAX_NUMBER)


class VersionView(OneGraph):
    @extend_schema(responses=OldVersion)
    def get(self, request: Request, graph_id: int, number: int) -> Response:
        """This version, and what restoring it would do."""
        return Response(history.preview_restoring(self.saved, number, self.user))


class RestoreView(OneGraph):
    @extend_schema(request=LiveVersion, responses={200: VersionedGraph, 400: Findings})
    def post(self, request: Request, graph_id: int, number: int) -> Response:
        """Save it again as a new version. If `version` is no longer the live one, the answer is 409."""
        saved = self.saved
        graph = history.restore(saved, number, based_on=self.read(LiveVersion)["version"], by=self.user)
        return Response({"version": saved.version, "graph": graph.as_json()})


class ExportOptions(Shape):
    names = serializers.BooleanField(default=False, help_text="Roles and channels by name, for another server.")


class ExportView(OneGraph):
    @extend_schema(parameters=[ExportOptions], responses={200: {"type": "object"}})
    def get(self, request: Request, graph_id: int) -> HttpResponse:
        """The live graph, as a file."""
        saved = self.saved
        graph = live_graph(saved)
        graph = transfer.with_names(graph, scope_of(saved)) if self.query(ExportOptions)["names"] else graph
        name = slugify(f"{saved.server} {saved.name or 'rewards'} v{saved.version}")
        headers = {"Content-Disposition": content_disposition_header(True, f"{name}.json")}
        return JsonResponse(
            transfer.as_file(graph, saved), json_dumps_params={"indent": 2, "ensure_ascii": False}, headers=headers
        )


class AskedPlace(Shape):
    card = serializers.CharField()
    path = serializers.ListField(child=serializers.CharField(), help_text="A field, and the part of it.")
    as_list = serializers.BooleanField()


class AskShape(Shape):
    label = serializers.CharField()  # type: ignore[assignment]
    kind = serializers.CharField(help_text="role or channel.")
    acts = serializers.BooleanField(help_text="Whether a card gives the role, or writes in the channel.")
    many: Any = serializers.BooleanField()
    places = AskedPlace(many=True)


class StarterShape(Shape):
    label = serializers.CharField()  # type: ignore[assignment]
    help = serializers.CharField()
    graph = GraphField()
    previews = CardPreview(many=True, help_text="With made-up roles and channels.")
    asks = AskShape(many=True, help_text="The roles and channels that its cards leave empty.")
    options = serializers.ListField(child=serializers.DictField(), help_text="Those it needs that this command lacks.")


class OtherGraph(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()


class OtherServer(Shape):
    name = serializers.CharField()
    url = serializers.CharField(help_text="Opens its editor with this graph copied in, unsaved.")


class Library(Shape):
    starters = StarterShape(many=True)
    graphs = OtherGraph(many=True)
    servers = OtherServer(many=True)


class LibraryView(OneGraph):
    @extend_schema(responses=Library)
    def get(self, request: Request, graph_id: int) -> Response:
        """The starters and the other graphs that can be brought into this one, and where it can be copied to."""
        saved = self.saved
        graphs = [
            {"id": each.pk, "name": f"{each.server} {each.title}" if each.name else str(each.server)}
            for each in transfer.graphs_like(saved, self.user)
        ]
        servers = [
            {"name": str(each), "url": f"{reverse('reward_graph', args=[each.pk])}?copy={saved.pk}"}
            for each in transfer.servers_to_copy_to(saved, self.user)
        ]
        starters = [
            {
                **vars(each),
                "options": [option for option in each.options if option["name"] not in saved.variables],
                "previews": previews_of(each, saved.server),
            }
            for each in starters_for(live_graph(saved).kind)
        ]
        return Response(Library({"starters": starters, "graphs": graphs, "servers": servers}).data)


class Import(Shape):
    text = serializers.CharField(required=False, allow_blank=True, help_text="An exported file.")
    copy = serializers.IntegerField(required=False, min_value=1, max_value=MAX_NUMBER, help_text="Or a graph's id.")


class Imported(GraphOnScreen):
    kept_ids = serializers.DictField(
        child=serializers.CharField(), help_text="The id that each recognised card keeps, if this replaces the graph."
    )
    options = serializers.ListField(child=serializers.DictField(), help_text="Those that this command lacks.")


class ImportView(OneGraph):
    @extend_schema(request=Import, responses=Imported)
    def post(self, request: Request, graph_id: int) -> Response:
        """The graph with this server's roles and channels, matched by name. Nothing is saved."""
        scope, body = scope_of(self.saved), self.read(Import)
        if "copy" in body:
            source = saved_graph_for(self.user, body["copy"])
            graph, options = live_graph(source), transfer.options_of(source)
        else:
            graph, options = transfer.read_file(body.get("text", ""))
        graph = transfer.bring_in(graph, scope, servers_of(self.user))
        missing = [option for option in options if option["name"] not in scope.variables]
        return Response({"graph": graph.as_json(), "kept_ids": ids_to_keep(graph, self.saved), "options": missing})
