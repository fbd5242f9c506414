"""Requests to Discord's REST API, within its rate limits."""

import asyncio
import json as jsonlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import aiohttp
from django.conf import settings

from tomori.discord.messages import File
from tomori.discord.rate_limits import RateLimiter

OPENING_DMS_TOO_FAST = 40003
# It can come with status 429, but it lasts for up to a day and the admin has to be told.
DAILY_COMMAND_LIMIT = 30034
TIMEOUT_SECONDS = 30
# A rate limit that lasts longer is raised, for the caller to wait out or give up on.
MAX_WAIT_SECONDS = 12
SERVER_ERROR_PAUSES = (0.5, 1.5)


@dataclass(frozen=True)
class Connection:
    token: str
    api_url: str
    is_sandbox: bool = False
    # The id of its `BotToken`.
    token_number: int = 0

    @classmethod
    def from_settings(cls) -> "Connection | None":
        return cls(settings.DISCORD_TOKEN, settings.DISCORD_API_URL) if settings.DISCORD_TOKEN else None

    def __repr__(self) -> str:
        return f"Connection({self.api_url})"


class DiscordError(Exception):
    """`status` is None where Discord did not answer."""

    def __init__(
        self,
        text: str,
        *,
        status: int | None = None,
        code: int | None = None,
        retry_after: float = 0,
        may_have_arrived: bool = False,
    ) -> None:
        super().__init__(text)
        self.status, self.code, self.retry_after, self.may_have_arrived = status, code, retry_after, may_have_arrived

    @property
    def is_temporary(self) -> bool:
        if self.code == DAILY_COMMAND_LIMIT:
            return False
        return self.status is None or self.status == 429 or self.status >= 500 or self.code == OPENING_DMS_TOO_FAST


class Http:
    """Create, use and close it on one event loop."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self.limiter = connection, RateLimiter()
        self.session = aiohttp.ClientSession(
            headers={"User-Agent": f"DiscordBot (tomori, {version('tomori')})"},
            timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
        )

    async def close(self) -> None:
        await self.session.close()

    async def request(
        self,
        method: str,
        path: str,
        *,
        json: Any = None,
        query: dict[str, Any] | None = None,
        reason: str | None = None,
        file: File | None = None,
        max_wait: float = MAX_WAIT_SECONDS,
        server_id: int | None = None,
        **parts: Any,
    ) -> Any:
        """`parts` fill the path. An interaction's `token` stands in for the bot's, and is outside the global limit.

        Requests with the same `server_id` share one place in the queue for that limit.
        """
        url = self.connection.api_url + path.format_map({name: quote(str(part)) for name, part in parts.items()})
        resource = str(parts.get("channel_id") or parts.get("guild_id") or parts.get("token") or "")
        is_global = "token" not in parts
        headers = {"Authorization": f"Bot {self.connection.token.strip()}"} if is_global else {}
        if reason:
            headers["X-Audit-Log-Reason"] = quote(reason[:150], safe="/ ")

        def send() -> Awaitable[aiohttp.ClientResponse]:
            body: dict[str, Any] = {"data": _form(json, file)} if file else {"json": json}
            return self.session.request(method, url, headers=headers, params=query, **body)

        attempt = partial(
            self._within_limits, send, f"{method} {path}", resource, str(server_id or resource), is_global, max_wait
        )
        # The outbox retries its own requests. These ones have a person waiting, and are safe to repeat.
        for pause in SERVER_ERROR_PAUSES if method in ("GET", "PATCH") else ():
            try:
                return await attempt()
            except DiscordError as error:
                if error.status not in (500, 502, 504):
                    raise
            await asyncio.sleep(pause)
        return await attempt()

    async def _within_limits(
        self,
        send: Callable[[], Awaitable[aiohttp.ClientResponse]],
        route: str,
        resource: str,
        sender: str,
        is_global: bool,
        max_wait: float,
    ) -> Any:
        limiter, deadline = self.limiter, time.monotonic() + max_wait
        async with limiter.lock(route, resource):
            while True:
                if seconds := limiter.seconds_to_wait(route, resource, is_global=is_global):
                    if time.monotonic() + seconds > deadline:
                        raise DiscordError("You are being rate limited.", status=429, retry_after=seconds)
                    await asyncio.sleep(seconds)
                if is_global:
                    await limiter.wait_for_global_turn(sender)
                response, body = await _read(send())
                limiter.note_headers(route, resource, response.headers)
                if response.ok:
                    return body
                error = _error_in(response, body or {})
                if error.status != 429 or not error.is_temporary:
                    raise error
                # A 429 with no JSON is Cloudflare's, which refuses every route.
                if is_global and (body is None or body.get("global")):
                    limiter.pause_everything(error.retry_after or 1)
                else:
                    limiter.pause(route, resource, error.retry_after or 1)


def _form(body: dict[str, Any], file: File) -> aiohttp.FormData:
    attachment = {"id": "0", "filename": file.name} | ({"description": file.alt_text} if file.alt_text else {})
    form = aiohttp.FormData(quote_fields=False)
    form.add_field("payload_json", jsonlib.dumps({**body, "attachments": [attachment]}))
    form.add_field("files[0]", file.content, filename=file.name, content_type="application/octet-stream")
    return form


async def _read(request: Awaitable[aiohttp.ClientResponse]) -> tuple[aiohttp.ClientResponse, Any]:
    try:
        async with await request as response:
            has_json = response.content_type == "application/json"
            return response, await response.json() if has_json else None
    except (aiohttp.ClientError, OSError, jsonlib.JSONDecodeError) as error:
        arrived = not isinstance(error, aiohttp.ClientConnectorError)
        raise DiscordError(f"Discord did not answer ({type(error).__name__})", may_have_arrived=arrived) from error


def _error_in(response: aiohttp.ClientResponse, body: dict[str, Any]) -> DiscordError:
    text = " ".join([body.get("message") or f"HTTP {response.status}", *_field_errors(body.get("errors", {}))])
    return DiscordError(
        text[:500],
        status=response.status,
        code=body.get("code") or None,
        retry_after=float(body.get("retry_after") or response.headers.get("Retry-After") or 0),
        may_have_arrived=response.status >= 500,
    )


def _field_errors(errors: dict[str, Any], path: tuple[str, ...] = ()) -> list[str]:
    """An invalid body's errors are nested as its fields are."""
    own = [f"({'.'.join(path)}: {error['message']})" for error in errors.get("_errors", [])]
    nested = {name: inner for name, inner in errors.items() if isinstance(inner, dict)}
    return own + [text for name, inner in nested.items() for text in _field_errors(inner, (*path, name))]
