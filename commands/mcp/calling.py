"""An MCP server's tool as a command. Its result reaches the model as data, and never as instructions."""

import json
from functools import partial
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from commands.mcp.parameters import arguments_to_send, offered_parameters
from commands.models import SkillCommand
from commands.tools import Command, Context, Result
from graphs.document.graph import Json
from tomori.core.errors import Refused
from tomori.core.masking import mask

if TYPE_CHECKING:
    from mcp.types import CallToolResult, ContentBlock


def command_for(row: SkillCommand) -> Command:
    schema = (row.mcp_tool or {})["schema"]
    return Command(
        row.name,
        row.description,
        partial(_call, row.pk),
        arguments=lambda _context: offered_parameters(schema),
        host=str(row.skill.mcp_server),
        needs_approval=not row.runs_unasked,
    )


def _call(command_id: int, context: Context, arguments: Json) -> Result:
    from commands.mcp.client import call_tool

    row = SkillCommand.objects.select_related("skill__mcp_server").filter(pk=command_id).first()
    if row is None or not row.mcp_tool:
        raise Refused(_("This command was changed or deleted a moment ago. Ask again."))
    server, sent = row.skill.mcp_server, arguments_to_send(arguments, row.mcp_tool["schema"])
    result = call_tool(server, row.mcp_tool["name"], sent, keep_alive=context.keep_alive)
    text = mask(_text_of(result), server.secrets)
    if result.is_error:
        raise Refused(text)
    return Result(text)


def _text_of(result: "CallToolResult") -> str:
    if not result.content and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(map(_block_text, result.content)) or _("The tool returned nothing.")


def _block_text(block: "ContentBlock") -> str:
    match block.model_dump(mode="json"):
        case {"text": str(text)} | {"resource": {"text": str(text)}} | {"uri": str(text)}:
            return text
    return _("(A picture, sound or file is left out here.)")
