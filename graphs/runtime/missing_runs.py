"""Why the run log has nothing, or less than its reader expects."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Q
from django.utils.translation import gettext as _

from graphs.engine import runner
from graphs.language.events import LEVEL_UP
from graphs.models import GraphVersion
from graphs.runtime.anonymity import CONFIDENTIAL
from graphs.runtime.listening import is_switched_on
from graphs.runtime.live_graphs import graph_in, live_versions
from graphs.runtime.run_search import Search, find_runs, find_uses
from tomori.core.offers import collect
from tomori.servers.configuration import configuration_of


def _live_versions(search: Search) -> list[GraphVersion]:
    live = configuration_of(search.server.pk).get(live_versions)
    return [each for each in live if search.graph in (None, each.graph)]


def what_stops_runs(search: Search) -> list[str]:
    """What keeps the searched graphs from running now, for everyone."""
    configuration = configuration_of(search.server.pk)
    causes = [] if search.server.has_bot else [_("The bot is not in this server, so nothing runs.")]
    for version in _live_versions(search):
        saved, graph = version.graph, graph_in(version)
        if not is_switched_on(configuration, saved):
            off = (
                _("The command %(name)s is switched off.")
                if saved.is_command
                else _("The graph “%(name)s” is switched off.")
            )
            causes.append(off % {"name": saved.title})
        elif LEVEL_UP in runner.compiled(graph).triggers:
            # Such as levels being off, which explains nothing about a graph that waits for no level.
            causes += [notice.text for find in collect("notices", "finders") if (notice := find(saved, graph))]
    return list(dict.fromkeys(causes))


def why_nothing_was_found(search: Search, *, is_stopped: bool) -> list[str]:
    """`is_stopped` says that `what_stops_runs` has a reason, which needs no guess beside it."""
    if search.name and (reason := _why_nobody_fits(search)):
        return [reason, *_what_cannot_be_searched(search)]
    if search.failed or search.failed_since:
        return [_("Nothing went wrong in the runs that match.")]
    if search.card:
        return [_("No run that matches reached this card."), *_what_is_not_listed(search)]
    if is_stopped:
        reason = _("Nothing that matches has run in the last 30 days.")
    elif _is_blank(search):
        reason = _("Nothing has run, because no cards have been saved yet.")
    elif unlisted := list(_what_is_not_listed(search)):
        return [_("The log shows nothing that matches from the last 30 days."), *unlisted, *_guess(search)]
    elif search.name:
        return [_("No trigger has fired for this member in the last 30 days."), *_guess(search)]
    else:
        reason = _("No trigger has fired in the last 30 days.")
    return [reason, *_what_is_not_listed(search)]


def _is_blank(search: Search) -> bool:
    everyones = replace(search, member="")
    has_cards = any(graph_in(version).cards for version in _live_versions(search))
    return not (has_cards or find_uses(everyones).exists() or find_runs(everyones).exists())


def _guess(search: Search) -> Iterator[str]:
    if search.name and any(LEVEL_UP in runner.compiled(graph_in(each)).triggers for each in _live_versions(search)):
        yield _(
            "They may have reached the level before the reward existed, or through an import. Test the graph as them "
            "to see what would happen now."
        )


def _why_nobody_fits(search: Search) -> str:
    named = Q(name__icontains=search.name) | Q(username__icontains=search.name) | Q(account_id=search.account_id or 0)
    members = search.server.members.filter(named)
    if members.filter(is_bot=False, pending=False).exists():
        return ""
    anywhere = replace(search, graph=None, card="", failed=False, failed_since=None)
    if find_runs(anywhere).exists() or find_uses(anywhere).exists():
        return ""
    if members.filter(is_bot=False).exists():
        return _("They have not finished Discord's membership screening, so they do not count as having joined.")
    if members.exists():
        return _("That is a bot, and bots start no runs.")
    return _("Nobody in this server or in the log has the name or id “%(name)s”.") % {"name": search.name}


def _what_is_not_listed(search: Search) -> Iterator[str]:
    compiled = (runner.compiled(graph_in(version)) for version in _live_versions(search))
    if any(each.is_logged_only_if_it_acts for graph in compiled for some in graph.triggers.values() for each in some):
        yield _("A message that reaches no action is not logged.")
    yield from _what_cannot_be_searched(search)


def _what_cannot_be_searched(search: Search) -> Iterator[str]:
    """Each depends on the server alone, and so says nothing about the member."""
    if not (search.name or search.card):
        return
    everyones = replace(search, member="", card="")
    runs, uses = find_runs(everyones), find_uses(everyones)
    if runs.filter(anonymous=True).exists() or uses.filter(anonymous=True).exists():
        yield _("The uses of an anonymous command cannot be searched.")
    if not search.for_editor and (
        runs.filter(CONFIDENTIAL, anonymous=False).exists() or uses.filter(confidential=True).exists()
    ):
        yield _("Only those who may edit this server can search for who typed into a command, a form or a message.")
