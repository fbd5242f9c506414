"""/check: the validator's findings, and a draft that repairs those which need no judgement."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from commands.tools import Context, Result
from graphs.document.graph import Card, Json
from graphs.document.problems import Problem
from graphs.document.server_fields import ServerField
from graphs.editor.notices import notices_for
from graphs.engine.validation import find_problems
from graphs.language.catalogue import card_types

MAX_LISTED = 40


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
    return f"{_('Blocks saving') if problem.blocks else _('Warning')} · {place}{problem.message}"


def _repairs(problems: list[Problem], context: Context) -> Iterator[Json]:
    for problem in problems:
        card = context.screen.by_id.get(problem.card or "")
        if card and (fields := _repaired_fields(problem, card, context)):
            yield {"op": "set_fields", "card": card.id, "fields": fields}


def _repaired_fields(problem: Problem, card: Card, context: Context) -> Json | None:
    if problem.field is None or card.type not in card_types():
        return None
    if problem.code == "unknown_field":
        return {problem.field: None}
    field = card_types()[card.type].fields.get(problem.field)
    if isinstance(field, ServerField) and problem.code.startswith(("unknown_", "deleted_")):
        # A role that was deleted and made again has its old name and a new id.
        nearest = field.nearest(field.show(card.fields[problem.field], context.scope), context.scope)
        return {problem.field: nearest[0]} if len(nearest) == 1 else None
    return None
