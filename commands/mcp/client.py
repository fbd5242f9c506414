"""Requests to an MCP server through the official SDK. Every way in which one can fail becomes `ToolUnavailable`."""

import logging
import time
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import TypeVar

import httpx2
from django.utils.translation import gettext as _
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import INVALID_PARAMS, CallToolResult, Implementation, Tool

from commands.models import McpServer
from commands.skill_files import MAX_COMMANDS
from commands.tools import ToolUnavailable
from graphs.document.graph import Json
from tomori.core.errors import Refused
from tomori.core.masking import mask
from tomori.core.text import shorten, storable
from tomori.llm.calls import ModelError
from tomori.llm.retrying import TimedOut, wait_for
from tomori.llm.transport import guarded_client

T = TypeVar("T")

LIST_SECONDS, CALL_SECONDS = 15, 30
OUR_NAME = Implementation(name="Tomori", version=version("tomori"))

# The SDK logs a failed request with its address, which may hold a secret. People are shown the cause instead.
logging.getLogger("mcp").setLevel(logging.CRITICAL)


def list_tools(server: McpServer) -> list[Tool]:
    async def read_pages(client: Client) -> list[Tool]:
        tools: list[Tool] = []
        cursor = None
        while len(tools) <= MAX_COMMANDS:
            page = await client.list_tools(cursor=cursor)
            tools += page.tools
            if not (page.tools and (cursor := page.next_cursor)):
                break
        return tools

    return _request(server, read_pages, LIST_SECONDS, tuple)


def call_tool(server: McpServer, name: str, arguments: Json, *, keep_alive: Callable[[], object]) -> CallToolResult:
    return _request(server, lambda client: client.call_tool(name, arguments), CALL_SECONDS, keep_alive)


def _request(
    server: McpServer, work: Callable[[Client], Awaitable[T]], seconds: float, tick: Callable[[], object]
) -> T:
    statuses: list[int] = []

    async def note_status(response: httpx2.Response) -> None:
        statuses.append(response.status_code)

    async def connected() -> T | Exception:
        try:
            async with guarded_client(_headers(server)) as http:
                http.event_hooks["response"].append(note_status)
                transport = streamable_http_client(server.url, http_client=http)
                # Checking a result would run the server's own regular expressions here.
                async with Client(transport, client_info=OUR_NAME, validate_tool_results=False, cache=None) as client:
                    return await work(client)
        except Exception as error:
            return error

    try:
        result = wait_for(connected(), time.monotonic() + seconds, tick)
    except TimedOut:
        message = _("The MCP server at %(host)s did not answer within %(seconds)d seconds.")
        raise ToolUnavailable(message % {"host": server, "seconds": seconds}) from None
    if isinstance(result, Exception):
        raise _explained(result, statuses, server)
    return result


def _headers(server: McpServer) -> dict[str, str]:
    needs_a_scheme = server.header.lower() == "authorization" and " " not in server.token
    return {server.header: f"Bearer {server.token}" if needs_a_scheme else server.token} if server.token else {}


def _explained(error: BaseException, statuses: list[int], server: McpServer) -> Refused:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    words = shorten(storable(mask(str(error), server.secrets)), 500)
    if isinstance(error, ModelError):
        return ToolUnavailable(words)
    if isinstance(error, MCPError) and error.code == INVALID_PARAMS:
        return Refused(words)
    parts = {"host": server, "reason": words or type(error).__name__, "status": max(statuses[-1:], default=0)}
    if {401, 403}.intersection(statuses[-1:]):
        message = _("The MCP server at %(host)s did not accept the token (HTTP %(status)d).")
    elif isinstance(error, httpx2.HTTPError | OSError):
        message = _("The MCP server at %(host)s could not be reached (%(reason)s).")
    else:
        message = _("%(host)s did not answer as an MCP server should (HTTP %(status)d: %(reason)s).")
    return ToolUnavailable(message % parts)
