"""/check: the validator's findings, and a draft that repairs those which need no judgement."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _

from commands.tools import Context, Result
from graphs.document.fields import BadValue
from graphs.document.graph import Card, Json
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import ServerField
from graphs.editor.notices import notices_for
from graphs.engine.validation import find_problems
from graphs.language.catalogue import card_types

MAX_LISTED = 40
GONE = {"unknown_role", "deleted_role", "unknown_channel", "deleted_channel"}


def check(context: Context, arguments: Json) -> Result:
    problems = sorted(find_problems(context.screen, context.scope), key=lambda problem: not problem.blocks)
    lines = [_line(problem, context) for problem in problems[:MAX_LISTED]]
    if len(problems) > MAX_LISTED:
        lines.append(_("…and %(count)d more.") % {"count": len(problems) - MAX_LISTED})
    lines += [notice["text"] for notice in notices_for(context.saved, context.screen)]
    if not problems:
        return Result("\n".join([_("No problems were found in this graph."), *lines]))
    return Result(
        "\n".join(lines),
        "Tell the person each problem, and send operations that fix them. Say what can only be fixed in Discord.",
        operations=list(_repairs(problems, context)),
        only_if_typed=True,
    )


def _line(problem: Problem, context: Context) -> str:
    card = context.screen.by_id.get(problem.card or "")
    card_type = card_types().get(card.type) if card else None
    place = f"{card_type.label} ({problem.card}): " if card_type else f"{problem.card}: " if problem.card else ""
    kind = _("Blocks saving") if problem.blocks else _("Warning")
    return f"{kind} · {place}{problem.message}"


def _repairs(problems: list[Problem], context: Context) -> Iterator[Json]:
    # Each entry of a list can have a problem, and one change repairs them all.
    for problem in {(each.card, each.field, each.code): each for each in problems}.values():
        card = context.screen.by_id.get(problem.card or "")
        if card and (fields := _repaired_fields(problem, card, context)):
            yield {"op": "set_fields", "card": card.id, "fields": fields}


def _repaired_fields(problem: Problem, card: Card, context: Context) -> Json | None:
    if problem.field is None or card.type not in card_types():
        return None
    if problem.code == "unknown_field":
        return {problem.field: None}
    field = card_types()[card.type].fields.get(problem.field)
    if field is None or problem.code not in GONE:
        return None
    stored = card.fields[problem.field]
    repaired = field.with_ids_changed(stored, lambda kind, each: _successor(kind, each, context.scope))
    return {problem.field: repaired} if repaired != stored else None


def _successor(field: ServerField, stored: Any, scope: Scope) -> Any:
    """Finds a deleted role's replacement: a role that was made again has the old name and a new id."""
    with suppress(BadValue):
        if not any(each.code in GONE for each in field.check(int(field.clean(stored, scope)), scope)):
            return stored
    nearest = field.nearest(field.show(stored, scope), scope)
    return nearest[0] if len(nearest) == 1 else stored
