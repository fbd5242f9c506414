from django.urls import path

from graphs.levels import api as endpoints

api = [
    path("servers/<int:server_id>/levels/", endpoints.LevelSettingsView.as_view(), name="api_levels"),
    path("servers/<int:server_id>/levels/members/<int:member_id>/", endpoints.MemberXpView.as_view()),
]
