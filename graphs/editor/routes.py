from django.urls import path
from django.utils.translation import gettext_lazy as _

from graphs.editor import (
    graphs_api,
    impact_api,
    run_counts_api,
    run_views,
    time_api,
    tools_api,
    values_api,
    views,
    webhooks_api,
)
from graphs.editor import saving_api as endpoints
from graphs.runtime.failed_runs import count_unseen
from tomori.web.pages import MenuItem

VALUES = "servers/<int:server_id>/values/"

pages = [
    path("servers/<int:server_id>/rewards/", views.reward_graph, name="reward_graph"),
    path("servers/<int:server_id>/graphs/", views.graph_list, name="graphs"),
    path("servers/<int:server_id>/graphs/<int:graph_id>/", views.named_graph, name="graph"),
    path("hooks/<str:secret>", webhooks_api.receive, name="webhook"),
    path("servers/<int:server_id>/runs/", run_views.run_log, name="run_log"),
    path("servers/<int:server_id>/runs/<int:run_id>/", run_views.one_run, name="run"),
    path(VALUES, views.values, name="values"),
]

api = [
    path("servers/<int:server_id>/reward-graph/", endpoints.RewardGraphView.as_view()),
    path("servers/<int:server_id>/time/", time_api.ServerTimeView.as_view()),
    path(VALUES, values_api.ValuesView.as_view()),
    path(f"{VALUES}export/", values_api.ValuesExportView.as_view()),
    path(f"{VALUES}<int:value_id>/", values_api.ValueView.as_view()),
    path(f"{VALUES}<int:value_id>/entries/", values_api.EntriesView.as_view()),
    path(f"{VALUES}<int:value_id>/entries/<str:member_id>/", values_api.EntryView.as_view()),
    path("graphs/<int:graph_id>/", endpoints.GraphView.as_view()),
    path("servers/<int:server_id>/graphs/", graphs_api.GraphsView.as_view()),
    path("servers/<int:server_id>/graphs/cards/", graphs_api.CardsView.as_view()),
    path("graphs/<int:graph_id>/settings/", graphs_api.SettingsView.as_view()),
    path("graphs/<int:graph_id>/copy/", graphs_api.CopyView.as_view()),
    path("graphs/<int:graph_id>/impact/", impact_api.ImpactView.as_view()),
    path("graphs/<int:graph_id>/card-ids/", endpoints.CardIdsView.as_view()),
    path("graphs/<int:graph_id>/check/", endpoints.CheckView.as_view()),
    path("graphs/<int:graph_id>/test/", tools_api.TrialView.as_view()),
    path("graphs/<int:graph_id>/names/", tools_api.NamesView.as_view()),
    path("graphs/<int:graph_id>/preview/", tools_api.PreviewView.as_view()),
    path("graphs/<int:graph_id>/formula/", tools_api.FormulaView.as_view()),
    path("graphs/<int:graph_id>/webhooks/<str:card_id>/", webhooks_api.WebhookView.as_view()),
    path("graphs/<int:graph_id>/next-times/", time_api.NextTimesView.as_view()),
    path("graphs/<int:graph_id>/run-counts/", run_counts_api.RunCountsView.as_view()),
    path("graphs/<int:graph_id>/versions/", tools_api.VersionsView.as_view()),
    path("graphs/<int:graph_id>/versions/<int:number>/", tools_api.VersionView.as_view()),
    path("graphs/<int:graph_id>/versions/<int:number>/restore/", tools_api.RestoreView.as_view()),
    path("graphs/<int:graph_id>/export/", tools_api.ExportView.as_view()),
    path("graphs/<int:graph_id>/import/", tools_api.ImportView.as_view()),
    path("graphs/<int:graph_id>/library/", tools_api.LibraryView.as_view()),
]

server_menu = [
    MenuItem(_("Level rewards"), "reward_graph", icon="workflow", order=10),
    MenuItem(_("Graphs"), "graphs", icon="layers", order=11),
    MenuItem(_("Values"), "values", icon="database", order=43, editors_only=True),
    MenuItem(_("Run log"), "run_log", icon="scroll-text", order=45, count_failures=count_unseen),
]
