"""What admins do to stored values by hand. Each takes the server's lock, as a run does."""

import re
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from graphs.document.failures import RunFailed, failure_in_words
from graphs.document.fields import BadValue, is_blank
from graphs.document.values import MAX_VALUES_A_SERVER, ValueType, within_limits
from graphs.editor.value_inputs import stored_input
from graphs.editor.value_listing import definition_in, graph_link, graphs_by_value, scope_for_values
from graphs.editor.value_owners import MESSAGE, owner_of, with_own_message_ids
from graphs.engine.validation import find_problems
from graphs.language.names import is_built_in
from graphs.models import SavedGraph, StoredValue, ValueDefinition
from graphs.runtime.authority import why_value_is_not_theirs
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.stored_values import current, write_value
from graphs.runtime.versions import scope_of
from tomori.core.errors import Conflict, NotAllowed, Refused
from tomori.servers.configuration import lock_server
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.teams.models import User

NAME = re.compile(r"(?=.{1,40}$)(member|server|message|speaker)\.[^\W\d]\w*")


@transaction.atomic
def create_value(server: Server, name: str, value_type: ValueType) -> ValueDefinition:
    lock_server(server.pk)
    if not NAME.fullmatch(name):
        raise Refused(_("Give a name such as member.points or server.pot, of at most 40 characters, with no spaces."))
    if is_built_in(name) or server.value_definitions.filter(name=name).exists():
        raise Refused(_("{%(name)s} exists already. Choose another name.") % {"name": name})
    if server.value_definitions.count() >= MAX_VALUES_A_SERVER:
        raise Refused(
            _("A server may have at most %(limit)d values. Delete one first.") % {"limit": MAX_VALUES_A_SERVER}
        )
    definition = ValueDefinition.objects.create(server=server, name=name, type=value_type)
    # Until now, a graph that read this name got the number 0.
    if broken := [saved for saved in graphs_by_value(server).get(name, ()) if _has_a_wrong_type(saved)]:
        message = _("{%(name)s} is used as another type in: %(graphs)s. Choose another name or type.")
        raise Refused(message % {"name": name, "graphs": _names_of(broken)})
    return definition


def _has_a_wrong_type(saved: SavedGraph) -> bool:
    return any(problem.code == "wrong_type" for problem in find_problems(live_graph(saved), scope_of(saved)))


def _names_of(graphs: list[SavedGraph]) -> str:
    return ", ".join(graph_link(saved)["name"] for saved in graphs)


@transaction.atomic
def delete_value(server: Server, value_id: int) -> None:
    lock_server(server.pk)
    definition = definition_in(server, value_id)
    if graphs := graphs_by_value(server).get(definition.name):
        message = _("{%(name)s} is used in: %(graphs)s. Take it out of those cards first.")
        raise Conflict(message % {"name": definition.name, "graphs": _names_of(graphs)})
    definition.delete()


@transaction.atomic
def clear_for_everyone(server: Server, value_id: int, *, by: User) -> None:
    lock_server(server.pk)
    _require_authority(server, definition := definition_in(server, value_id), by)
    definition.stored.all().delete()


def _require_authority(server: Server, definition: ValueDefinition, user: User) -> None:
    if reason := why_value_is_not_theirs(definition.name, snapshot_of(server), user):
        raise NotAllowed(reason)


def correct_value(server: Server, definition: ValueDefinition, account_id: int, typed: Any, *, by: User) -> None:
    """The caller holds the lock. A blank clears it, and anything else keeps its expiry. Raises `BadValue`."""
    _require_authority(server, definition, by)
    row = current(definition.stored.all(), timezone.now()).filter(account_id=account_id).first()
    is_here = (
        account_id == StoredValue.THE_SERVER or server.members.filter(account_id=account_id, is_bot=False).exists()
    )
    if row is None and (account_id < 0 or owner_of(definition) == MESSAGE):
        raise Refused(_("This has no value now, and only a graph can give it one."))
    if not (row or is_here):
        raise Refused(_("That member is not in this server."))
    field = stored_input(definition.value_type, definition.name)
    try:
        value = None if is_blank(typed) else within_limits(field.load(field.clean(typed, scope_for_values(server))))
    except RunFailed as error:
        raise BadValue("invalid", failure_in_words(error.code, error.details)) from None
    expires_at, speaker = (row.expires_at, row.speaker_id and str(row.speaker_id)) if row else (None, None)
    write_value(definition, account_id, with_own_message_ids(value), expires_at, speaker or None)
