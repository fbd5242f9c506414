"""Creating, changing, converting, duplicating and deleting a command."""

import itertools
from copy import copy
from dataclasses import replace

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from graphs.custom_commands import registration, rules
from graphs.custom_commands.models import CustomCommand, Mode
from graphs.custom_commands.options import rules_of, variables_of
from graphs.custom_commands.renamed_choices import renamed_choices, with_renamed_choices
from graphs.document.graph import Card, Graph, Json, Link
from graphs.engine.diff import compare
from graphs.engine.validation import find_problems
from graphs.models import CommandUse, SavedGraph
from graphs.runtime.anonymity import anonymize, anonymize_uses
from graphs.runtime.authority import authority_problems
from graphs.runtime.deleting import delete_graph
from graphs.runtime.live_graphs import live_graph
from graphs.runtime.saved_cards import keep_card_rows
from graphs.runtime.versions import save_graph, scope_of
from tomori.core.errors import NotAllowed, Refused
from tomori.core.push import announce
from tomori.servers.access import require_edit
from tomori.servers.models import Server
from tomori.teams.models import User

GATES = ("allowed_roles", "blocked_roles")
# Each of these decides who reaches the graph's cards, how often, or with which values.
GUARDS = (*GATES, "options", "cooldown_seconds", "cooldown_is_shared")


class InvalidCommand(Refused):
    """Its details are by field, as the API gives any other invalid field."""

    def __init__(self, faults: list[rules.Fault]) -> None:
        super().__init__(faults[0][1], **{field: [message] for field, message in faults})


def command_in(server: Server, command_id: int) -> CustomCommand:
    """The server must have come through a guard."""
    return get_object_or_404(server.custom_commands.select_related("graph"), pk=command_id)


@transaction.atomic
def create_command(server: Server, fields: Json, *, by: User) -> CustomCommand:
    _take_turn(server, by)
    if fields.get("mode") == Mode.GRAPH and not fields.get("reply"):
        fields = fields | {"reply": _("Hello, {member}!")}
    return _save(CustomCommand(server=server), fields, by)


@transaction.atomic
def change_command(server: Server, command_id: int, fields: Json, *, by: User) -> CustomCommand:
    _take_turn(server, by)
    return _save(command_in(server, command_id), fields, by)


@transaction.atomic
def duplicate_command(server: Server, command_id: int, *, by: User) -> CustomCommand:
    """The copy starts switched off, since it is about to be renamed and Discord counts each new name."""
    _take_turn(server, by)
    original = command_in(server, command_id)
    twin = copy(original)
    twin.pk, twin.graph, twin.enabled, twin.name = None, None, False, _free_name(original)
    for _field, fault in rules.placement_faults(twin):
        raise Refused(fault)
    if original.graph:
        _give_graph(twin, live_graph(original.graph), by, _("Copied from /%(name)s") % {"name": original.name})
    twin.save()
    return twin


@transaction.atomic
def delete_command(server: Server, command_id: int, *, by: User) -> None:
    _take_turn(server, by)
    remove(command_in(server, command_id))


def remove(command: CustomCommand) -> None:
    CommandUse.objects.filter(command_id=command.pk).delete()
    if command.graph:
        delete_graph(command.graph)
    else:
        command.delete()
    registration.register(command.server)
    # The assistant's proposals lost their graph, and any run under way, which was holding the team, went with it.
    announce(command.server.team_id, "conversation")


def require_place_for_reply(command: CustomCommand, reply: str) -> None:
    """For a page that was opened before the command became a graph."""
    if reply and command.graph and all(card.fields.get("text") != reply for card in live_graph(command.graph).cards):
        message = _("This command has become a graph. Copy this text into its Reply card, and empty this box.")
        raise InvalidCommand([("reply", message)])


def _take_turn(server: Server, by: User) -> None:
    require_edit(by, server)
    registration.lock(server)


def _save(before: CustomCommand, fields: Json, by: User) -> CustomCommand:
    command, mode = copy(before), fields.get("mode", before.mode)
    for name in fields.keys() - {"mode"}:
        setattr(command, name, fields[name])
    faults = [*rules.command_faults(command), *_unknown_roles(before, command)]
    if before.graph and mode == Mode.SIMPLE:
        faults.append(("mode", _("A graph cannot become a simple reply again. Make a new command.")))
    if faults:
        raise InvalidCommand(faults)
    if command.graph:
        _keep_graph_in_step(before, command, command.graph, by)
    elif mode == Mode.GRAPH:
        cards = Card(id="c1", type="command_used"), Card(id="c2", type="reply", fields={"text": command.reply})
        _give_graph(command, Graph(kind="command", cards=cards, links=(Link(source="c1", to="c2"),)), by, "")
    if command.graph:
        command.reply = ""
    command.save()
    if command.graph and command.enabled != before.enabled:
        # Its panels are taken down and posted with it.
        keep_card_rows(command.graph, live_graph(command.graph))
    if command.anonymous and not before.anonymous:
        _forget_earlier_uses(command)
    registration.register(command.server)
    return command


def _forget_earlier_uses(command: CustomCommand) -> None:
    command.last_uses.filter(account_id__gt=0).delete()
    anonymize_uses(command.pk)
    if command.graph_id:
        anonymize(command.graph_id)


def _unknown_roles(before: CustomCommand, command: CustomCommand) -> list[rules.Fault]:
    known = set(command.server.roles.filter(deleted=False).exclude(pk=command.server_id).values_list("pk", flat=True))
    return [
        (gate, _("Choose from this server's roles, other than @everyone."))
        for gate in GATES
        if set(getattr(command, gate)) - set(getattr(before, gate)) - known
    ]


def _give_graph(command: CustomCommand, graph: Graph, by: User, note: str) -> None:
    command.graph = SavedGraph.objects.create(
        server=command.server, kind=SavedGraph.Kind.COMMAND, name=command.name, variables=variables_of(command)
    )
    # The graph is checked against the command as it is stored.
    command.save()
    save_graph(command.graph, graph, based_on=0, by=by, note=note)


def _keep_graph_in_step(before: CustomCommand, command: CustomCommand, saved: SavedGraph, by: User) -> None:
    graph, scope, variables = live_graph(saved), scope_of(saved), variables_of(command)
    if command.enabled > before.enabled or any(getattr(command, name) != getattr(before, name) for name in GUARDS):
        # Opening a gate hands out the roles behind it as surely as adding their cards.
        for problem in authority_problems(Graph(kind="command"), graph, scope, by):
            raise NotAllowed(problem.message)
    renamed = with_renamed_choices(graph, renamed_choices(before.options, command.options))
    known = {(each.code, each.card, each.field) for each in find_problems(graph, scope)}
    for problem in find_problems(renamed, replace(scope, variables=variables, command=rules_of(command))):
        if (problem.blocks or problem.code == "unknown_choice") and (
            problem.code,
            problem.card,
            problem.field,
        ) not in known:
            message = _("This would break the graph's card %(card)s, so change that first. %(problem)s")
            field = "private" if problem.code == "late_reply" else "options"
            raise InvalidCommand([(field, message % {"card": problem.card, "problem": problem.message})])
    saved.name, saved.variables = command.name, variables
    saved.save(update_fields=["name", "variables"])
    if compare(graph, renamed):
        # The graph is checked against the command as it is stored.
        command.save()
        save_graph(saved, renamed, based_on=saved.version, by=by, note=_("Followed a renamed choice"))


def _free_name(command: CustomCommand) -> str:
    """A subcommand's copy stays under the same parent."""
    paths = [name.split(" ") for name in command.server.custom_commands.values_list("name", flat=True)]
    *parent, last = command.words
    endings = (f"-{number}" for number in itertools.count(2))
    candidates = ([*parent, last[: rules.MAX_NAME - len(end)] + end] for end in endings)
    return " ".join(next(words for words in candidates if not rules.clash_fault(words, paths)))
