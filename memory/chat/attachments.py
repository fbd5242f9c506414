"""Downloads the pictures and small text files of the messages being answered, and of the one replied to."""

import asyncio
import base64
import time
from collections.abc import Sequence
from dataclasses import dataclass

from memory.chat.scene import Scene
from tomori.core.text import shorten, storable
from tomori.discord import cdn
from tomori.discord.events import Payload
from tomori.llm import model_client
from tomori.llm.calls import Endpoint, Json
from tomori.llm.retrying import Watcher, wait_for

PICTURE_TYPES = ("image/png", "image/jpeg", "image/webp")
TEXT_TYPES = ("text/", "application/json")
MAX_PICTURES, MAX_PICTURE_SIDE = 4, 1024
MAX_FILES, MAX_FILE_BYTES, MAX_FILE_CHARACTERS = 2, 64 * 1024, 8000
DOWNLOAD_SECONDS = 10


@dataclass(frozen=True)
class Attachments:
    """`pictures` are data URLs, so that no endpoint is given Discord's signed addresses."""

    pictures: Sequence[str] = ()
    files: Sequence[Json] = ()


def read_attachments(scene: Scene, endpoint: Endpoint, watch: Watcher | None) -> Attachments:
    """A scene has only lines that privacy allows. A file that cannot be had keeps its name and alt text."""
    lines = filter(None, [*scene.asked, scene.replied_to]) if scene.place.chat.reads_attachments else ()
    attached = [each for line in lines for each in line.message.payload.get("attachments") or ()]
    pictures = [each for each in attached if _type_of(each) in PICTURE_TYPES][:MAX_PICTURES]
    if pictures and not model_client.takes_pictures(endpoint):
        pictures = []
    files = [each for each in attached if _is_small_text(each)][:MAX_FILES]
    if not pictures and not files:
        return Attachments()
    return wait_for(_download(pictures, files), time.monotonic() + 2 * DOWNLOAD_SECONDS, lambda: watch and watch(""))


def _type_of(attachment: Payload) -> str:
    return str(attachment.get("content_type") or "").partition(";")[0]


def _is_small_text(attachment: Payload) -> bool:
    return _type_of(attachment).startswith(TEXT_TYPES) and attachment.get("size", 0) <= MAX_FILE_BYTES


async def _download(pictures: list[Payload], files: list[Payload]) -> Attachments:
    # Imported late, as in `tomori.llm`, to spare the memory of a bot that never chats.
    from tomori.llm.transport import guarded_client

    async with guarded_client() as http:
        addresses = [*map(_reduced_address, pictures), *(each.get("url", "") for each in files)]
        responses = await asyncio.gather(*(cdn.download(http, address, DOWNLOAD_SECONDS) for address in addresses))
    return Attachments(
        [
            f"data:{kind};base64,{base64.b64encode(each.content).decode()}"
            for each in responses[: len(pictures)]
            if each and (kind := each.headers.get("content-type")) in PICTURE_TYPES
        ],
        [
            {"name": file.get("filename", ""), "text": shorten(storable(each.text), MAX_FILE_CHARACTERS)}
            for file, each in zip(files, responses[len(pictures) :], strict=True)
            if each
        ],
    )


def _reduced_address(picture: Payload) -> str:
    """Discord's media proxy scales a picture down on request."""
    address, width, height = picture.get("proxy_url", ""), picture.get("width") or 1, picture.get("height") or 1
    if (scale := MAX_PICTURE_SIDE / max(width, height)) >= 1:
        return str(address)
    size = f"width={max(1, round(width * scale))}&height={max(1, round(height * scale))}"
    return f"{address.rstrip('&')}{'&' if '?' in address else '?'}{size}"
