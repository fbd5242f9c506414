from django.urls import path
from django.utils.translation import gettext_lazy as _

from graphs import api as endpoints
from graphs import views
from tomori.pages import MenuItem

pages = [path("servers/<int:server_id>/rewards/", views.reward_graph, name="reward_graph")]

api = [
    path("servers/<int:server_id>/reward-graph/", endpoints.RewardGraphView.as_view()),
    path("graphs/<int:graph_id>/", endpoints.GraphView.as_view()),
    path("graphs/<int:graph_id>/check/", endpoints.CheckView.as_view()),
]

server_menu = [MenuItem(_("Level rewards"), "reward_graph", icon="workflow", order=10)]
