from django.urls import path
from django.utils.translation import gettext_lazy as _

from graphs.levels import public_page, views
from graphs.levels.api import folding, rank_card, roles, settings, standings, transfer
from graphs.levels.shadow import views as shadow
from tomori.web.pages import MenuItem

LEVELS = "servers/<int:server_id>/levels/"
IMPORT = f"{LEVELS}imports/<int:import_id>/"

pages = [
    path(route, views.page, {"name": name}, name=name)
    for name, route in {
        "level_settings": LEVELS,
        "level_roles": f"{LEVELS}roles/",
        "level_rank_card": f"{LEVELS}rank-card/",
        "level_import": f"{LEVELS}import/",
        "leaderboard": "servers/<int:server_id>/leaderboard/",
    }.items()
]
pages += [
    path("leaderboard/<int:server_id>/", public_page.public_leaderboard, name="public_leaderboard"),
    path("servers/<int:server_id>/shadow/", shadow.page, name="shadow_mode"),
    path("servers/<int:server_id>/shadow/start/", shadow.start, name="start_shadow"),
    path("servers/<int:server_id>/shadow/go-live/", shadow.go_live, name="go_live"),
]

api = [
    path(LEVELS, settings.LevelSettingsView.as_view(), name="api_levels"),
    path(f"{LEVELS}curve/", settings.CurveView.as_view()),
    path(f"{LEVELS}earning/", settings.EarningView.as_view()),
    path(f"{LEVELS}members/<int:member_id>/", standings.MemberXpView.as_view()),
    path(f"{LEVELS}members/<int:member_id>/hidden/", standings.HiddenView.as_view()),
    path(f"{LEVELS}leaderboard/hide-former-members/", standings.HideFormerMembersView.as_view()),
    path(f"{LEVELS}leaderboard/", standings.LeaderboardView.as_view()),
    path(f"{LEVELS}activity/", standings.ActivityView.as_view()),
    path(f"{LEVELS}rank-card/", rank_card.RankCardView.as_view()),
    path(f"{LEVELS}rank-card/background/", rank_card.BackgroundView.as_view()),
    path(f"{LEVELS}rank-card/preview/", rank_card.RankCardPreviewView.as_view()),
    path(f"{LEVELS}roles/", roles.RewardRolesView.as_view()),
    path("graphs/<int:graph_id>/fold/", folding.FoldView.as_view()),
    path(f"{LEVELS}role-sync/", roles.SyncView.as_view()),
    path(f"{LEVELS}role-sync/preview/", roles.SyncPreviewView.as_view()),
    path(f"{LEVELS}imports/", transfer.ImportsView.as_view()),
    path(IMPORT, transfer.ImportView.as_view()),
    path(f"{IMPORT}preview/", transfer.ImportPreviewView.as_view()),
    path(f"{IMPORT}apply/", transfer.ApplyImportView.as_view()),
    path(f"{IMPORT}undo/", transfer.UndoImportView.as_view()),
    path(f"{LEVELS}export/", transfer.ExportView.as_view()),
]

server_menu = [
    MenuItem(_("Levels"), "level_settings", icon="trending-up", order=13),
    MenuItem(_("Leaderboard"), "leaderboard", icon="trophy", order=14),
    MenuItem(_("Shadow mode"), "shadow_mode", icon="eye", order=46),
]
