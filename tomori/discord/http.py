"""Discord's REST API through nextcord, which keeps to the rate limits."""

import json as jsonlib
from dataclasses import dataclass
from typing import Any

import aiohttp
import nextcord
from django.conf import settings
from nextcord.http import HTTPClient, Route

OPENING_DMS_TOO_FAST = 40003


@dataclass(frozen=True)
class Connection:
    token: str
    api_url: str
    is_sandbox: bool = False

    @classmethod
    def from_settings(cls) -> "Connection | None":
        return cls(settings.DISCORD_TOKEN, settings.DISCORD_API_URL) if settings.DISCORD_TOKEN else None

    async def log_in(self, client: nextcord.Client) -> None:
        Route.BASE = self.api_url
        await client.login(self.token)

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
        return self.status is None or self.status == 429 or self.status >= 500 or self.code == OPENING_DMS_TOO_FAST


class Http:
    def __init__(self, client: HTTPClient) -> None:
        self.client = client

    async def request(
        self,
        method: str,
        path: str,
        *,
        json: Any = None,
        query: dict[str, Any] | None = None,
        reason: str | None = None,
        file: tuple[str, bytes] | None = None,
        **parts: Any,
    ) -> Any:
        options: dict[str, Any] = {"reason": reason and reason[:150], "params": query}
        if file:
            options["form"] = [
                {
                    "name": "payload_json",
                    "value": jsonlib.dumps({**json, "attachments": [{"id": "0", "filename": file[0]}]}),
                },
                {"name": "files[0]", "value": file[1], "filename": file[0], "content_type": "application/octet-stream"},
            ]
        elif json is not None:
            options["json"] = json
        try:
            return await self.client.request(Route(method, path, **parts), **options)
        except nextcord.HTTPException as error:
            raise DiscordError(
                error.text[:500] or f"HTTP {error.status}",
                status=error.status,
                code=error.code or None,
                retry_after=float(error.response.headers.get("Retry-After", 0)),
                may_have_arrived=error.status >= 500,
            ) from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # ValueError is how nextcord 2 meets a 429 that lacks the per-route headers.
            arrived = not isinstance(error, aiohttp.ClientConnectorError)
            raise DiscordError(f"Discord did not answer ({type(error).__name__})", may_have_arrived=arrived) from error
