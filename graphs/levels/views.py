from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from graphs.document.curves import PRESET_NAMES, PRESETS
from graphs.editor.views import editor_props
from graphs.language.names import RESERVED
from graphs.levels.announcing import default_text, why_not_announced
from graphs.levels.api.rank_card import MAX_BACKGROUND_BYTES, RankCardShape
from graphs.levels.rank_card import missing_fonts
from graphs.levels.rank_card.contents import style_of
from graphs.levels.rank_card.themes import THEMES
from graphs.levels.settings_shape import LevelSettingsShape, curve_settings
from graphs.levels.transfer.xp_files import MAX_FILE_BYTES
from graphs.levels.xp import settings_of
from graphs.runtime.versions import reward_graph_of
from tomori.core.addresses import link_to
from tomori.servers.access import may_edit, server_for
from tomori.servers.api import channel_names, describe_server
from tomori.servers.snapshot import snapshot_of
from tomori.web.pages import SignedInRequest

PAGES = ["level_settings", "level_roles", "level_rank_card", "level_import", "leaderboard", "reward_graph", "graphs"]


def page(request: SignedInRequest, server_id: int, *, name: str) -> HttpResponse:
    server = server_for(request.user, server_id)
    assert server.team
    settings, snapshot = settings_of(server), snapshot_of(server)
    chosen = [*settings.channel_multipliers, *settings.no_xp_channels, settings.announce_channel or ""]
    props = {
        "page": name,
        "team": server.team.slug,
        "server": describe_server(snapshot) | {"channel_names": channel_names(snapshot, chosen)},
        "canEdit": may_edit(request.user, server),
        "settings": LevelSettingsShape(settings).data,
        "presets": [{"key": key, "name": PRESET_NAMES[key], **curve_settings(each)} for key, each in PRESETS.items()],
        "placeholders": {key: str(label) for key, label in RESERVED.items()},
        "defaultAnnouncement": default_text(),
        "announcementTrouble": why_not_announced(settings),
        "shadowReport": reverse("shadow_mode", args=[server.pk]) if server.shadow_since else "",
        "timeZone": server.timezone,
        "publicLeaderboard": link_to("public_leaderboard", server.pk),
        "maxFileBytes": MAX_FILE_BYTES,
        "links": {each: reverse(each, args=[server.pk]) for each in PAGES},
    }
    if name == "level_roles":
        props["editor"] = editor_props(request, reward_graph_of(server))
    if name == "level_rank_card":
        props["rankCard"] = {
            "style": RankCardShape(style_of(server)).data,
            "themes": [{"id": key, "name": each.label} for key, each in THEMES.items()],
            "maxBytes": MAX_BACKGROUND_BYTES,
            "missingFonts": missing_fonts.scripts_without_a_font(),
            "installFonts": missing_fonts.INSTALL,
        }
    return render(request, "levels/page.html", {"server": server, "props": props})
