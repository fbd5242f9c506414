"""Downloads from Discord's own hosts and no others, within the size limit of `guarded_client`."""

import asyncio
import contextlib
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tomori.discord.events import Member
from tomori.llm.calls import ModelError

if TYPE_CHECKING:
    import httpx2

DISCORD_HOSTS = ("cdn.discordapp.com", "media.discordapp.net")
AVATAR_SECONDS, AVATAR_SIDE, MAX_AVATAR_BYTES = 2, 256, 300_000


async def download(http: "httpx2.AsyncClient", address: str, seconds: float) -> "httpx2.Response | None":
    import httpx2

    if urlsplit(address).netloc not in DISCORD_HOSTS:
        return None
    try:
        async with asyncio.timeout(seconds):
            response = await http.get(address)
    except (httpx2.HTTPError, OSError, ModelError):
        return None
    return response if response.is_success else None


def avatar_of(member: Member) -> bytes | None:
    """A PNG, if they have chosen an avatar and it comes in time. This blocks."""
    with contextlib.suppress(LookupError):
        return _avatar_at(f"{member.avatar_url}?size={AVATAR_SIDE}") if member.avatar else None
    return None


@lru_cache(maxsize=32)
def _avatar_at(address: str) -> bytes:
    """A new avatar has a new address. A failure is raised, so that it is not remembered."""
    # Imported late, as in `tomori.llm`, to spare the memory of a bot that downloads nothing.
    from tomori.llm.transport import guarded_client

    async def fetch() -> "httpx2.Response | None":
        async with guarded_client() as http:
            return await download(http, address, AVATAR_SECONDS)

    response = asyncio.run(fetch())
    if response is None or len(response.content) > MAX_AVATAR_BYTES:
        raise LookupError(address)
    return response.content
