import json
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _

from tomori.core.offers import collect
from tomori.installation.notices import notices_for
from tomori.servers.access import may_edit
from tomori.teams.models import User
from tomori.teams.teams import rights_in
from tomori.web.pages import MenuItem
from tomori.web.translations import translations_url

register = template.Library()
register.simple_tag(translations_url)


@register.simple_tag
def icon(name: str) -> str:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("bundle/icons.svg"), name
    )


@register.filter
def time_left(moment: datetime) -> str:
    """Django's `timeuntil` calls anything under a minute "0 minutes"."""
    now = timezone.now()
    return timeuntil(moment, now) if moment - now >= timedelta(minutes=1) else _("less than a minute")


@register.inclusion_tag("menu.html", takes_context=True)
def side_menu(context: template.Context) -> dict[str, Any]:
    request, server = context["request"], context.get("server")
    team = server.team if server else context.get("team")
    server_items = [
        item for item in collect("routes", "server_menu") if server and (server.is_sandbox or not item.sandbox_only)
    ]
    if server and not may_edit(request.user, server):
        server_items = [item for item in server_items if not item.editors_only]
    server_links = _links(server_items, server.pk, request.user) if server else []
    team_links = _links(collect("routes", "team_menu"), team.slug, request.user) if team else []
    here = [link["url"] for link in server_links + team_links if request.path.startswith(link["url"])]
    return {
        "team": team,
        "server": server,
        "server_links": server_links,
        "team_links": team_links,
        "current": max(here, key=len, default=""),
    }


@register.inclusion_tag("teams/rights.html", takes_context=True)
def watch_rights(context: template.Context) -> dict[str, Any]:
    """The rights that this page is drawn for. Its script reloads it when they change."""
    server = context.get("server")
    team = server.team if server else context.get("team")
    return {"team": team, "rights": json.dumps(rights_in(team, context["request"].user))} if team else {}


@register.inclusion_tag("installation/notices.html", takes_context=True)
def installation_notices(context: template.Context, *, admin: bool = False) -> dict[str, Any]:
    # The page for a server error is drawn without a request, and must not need the database.
    request, server = context.get("request"), context.get("server")
    return {"notices": list(notices_for(request, server)) if request else [], "admin": admin}


def _links(items: list[MenuItem], key: int | str, user: User) -> list[dict[str, Any]]:
    return [
        {
            "label": item.label,
            "icon": item.icon,
            "url": reverse(item.route, args=[key]),
            "failures": item.count_failures and item.count_failures(user, int(key)),
        }
        for item in sorted(items, key=lambda item: item.order)
    ]
