"""/why: one member's standing and their runs, beside the graph that is live."""

import re

from django.db.models import Q
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from commands.naming import named_in
from commands.tools import Context, Result, subject_of
from graphs.document.graph import Json
from graphs.editor.notices import notices_for
from graphs.engine.narration import graph_in_words
from graphs.levels.standings import standing_of
from graphs.runtime.anonymity import CONFIDENTIAL
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.runlog import runs_in_words
from tomori.core.errors import Refused
from tomori.servers.models import Server, ServerMember
from tomori.web.api import MAX_ID

MAX_WORDS = 20
MAX_CANDIDATES = 5000
MAX_SUGGESTED = 10


def _could_be(text: str, *fields: str) -> Q:
    """Narrows a large server down to the names that hold one of the words."""
    words = re.findall(r"[^\W_]+", text)[:MAX_WORDS]
    matches = Q(
        account_id__in=[int(word) for word in words if re.fullmatch("[0-9]{1,19}", word) and int(word) <= MAX_ID]
    )
    for word in words:
        for field in fields:
            as_a_whole = Q(**{f"{field}__iexact": word}) | Q(**{f"{field}__istartswith": f"{word} "})
            matches |= Q(**{f"{field}__icontains": word}) if len(word) > 2 else as_a_whole
    return matches


def member_named_in(text: str, server: Server) -> ServerMember | None:
    """Raises `Refused` if the words match several members."""
    rows = server.members.filter(_could_be(text, "name", "username"), is_bot=False).order_by(Length("name"))
    members = {each.account_id: each for each in rows[:MAX_CANDIDATES]}
    found = named_in(text, {key: [each.name, each.username] for key, each in members.items()})
    if len(found) > 1:
        names = ", ".join(f"{members[key].name} ({key})" for key in found[:MAX_SUGGESTED])
        raise Refused(_("Several members fit: %(names)s. Give the id of one.") % {"names": names})
    return members[found[0]] if found else None


def _former_member_in(text: str, server: Server) -> int:
    open_runs = server.graph_runs.exclude(CONFIDENTIAL)
    rows = open_runs.filter(_could_be(text, "member_name")).values_list("account_id", "member_name")
    found = named_in(text, {key: [name] for key, name in rows.distinct()[:MAX_CANDIDATES]})
    if len(found) != 1:
        raise Refused(_("No member of this server was named. Give their name as Discord shows it, or their id."))
    return found[0]


def why(context: Context, arguments: Json) -> Result:
    saved, server, subject = context.saved, context.saved.server, subject_of(arguments)
    member = member_named_in(subject, server)
    account_id = member.account_id if member else _former_member_in(subject, server)
    graph = live_graph(saved)
    lines = [
        _standing(member, context) if member else _("They are no longer in the server, or go by another name."),
        *(notice["text"] for notice in notices_for(saved, graph)),
        _("Their latest runs, newest first:"),
        runs_in_words(server, str(account_id)),
        _("The graph that is live now:"),
        graph_in_words(graph, context.scope),
    ]
    return Result(
        "\n".join(lines),
        "Answer from these runs, and say how to put it right. With no run, the trigger did not fire for them: a "
        "graph never acts on what happened before it was saved. Say so if the log does not tell.",
        about=[account_id],
    )


def _standing(member: ServerMember, context: Context) -> str:
    snapshot = context.scope.snapshot
    earned = standing_of(snapshot.server, member.account_id)
    standing = (
        _("%(name)s is now at level %(level)s with %(xp)s XP, is a booster, and has these roles: %(roles)s.")
        if member.boosting_since
        else _("%(name)s is now at level %(level)s with %(xp)s XP, is not a booster, and has these roles: %(roles)s.")
    )
    return standing % {
        "level": earned.level,
        "xp": earned.xp,
        "name": member.name,
        "roles": ", ".join(map(snapshot.role_name, member.role_ids)) or _("none"),
    }
