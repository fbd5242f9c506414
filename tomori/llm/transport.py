"""The connection to an endpoint: no redirect, no proxy, no stray header, a size limit, and the address guard."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from functools import cache

import httpx2
from django.utils.translation import gettext as _

from tomori.llm.calls import Endpoint, ModelError
from tomori.llm.public_addresses import is_public

MAX_ANSWER_BYTES = 4 * 2**20
# Only for connecting: the caller's deadline bounds the rest.
TIMEOUT = httpx2.Timeout(None, connect=10)
# Uncompressed, so that the size limit counts what we would hold in memory.
HEADERS = {"accept-encoding": "identity", "user-agent": "Tomori"}


async def resolve(host: str, port: int) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def connector() -> httpx2.AsyncBaseTransport:
    return httpx2.AsyncHTTPTransport(verify=_tls())


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(transport=EndpointTransport(endpoint), trust_env=False, timeout=TIMEOUT)


def guarded_client(headers: dict[str, str] | None = None) -> httpx2.AsyncClient:
    """For any other address that came from outside."""
    transport = GuardedTransport(public_only=True)
    return httpx2.AsyncClient(transport=transport, headers=HEADERS | (headers or {}), trust_env=False, timeout=TIMEOUT)


class GuardedTransport(httpx2.AsyncBaseTransport):
    def __init__(self, *, public_only: bool) -> None:
        self.public_only, self.inner = public_only, connector()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        response = await (self.dial_public(request) if self.public_only else self.inner.handle_async_request(request))
        if response.headers.get("content-encoding", "identity").lower() != "identity":
            await response.aclose()
            raise ModelError(_("The endpoint compressed its answer, although it was asked not to."))
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = Limited(response.stream)
        return response

    async def dial_public(self, request: httpx2.Request) -> httpx2.Response:
        """Dial the very addresses that were checked, so that a second lookup cannot swap them."""
        url = request.url
        if url.scheme != "https":
            raise ModelError(_("A team's endpoint must start with https://."))
        name = url.raw_host.decode()
        addresses = await resolve(name, url.port or 443)
        if not addresses or not all(map(is_public, addresses)):
            raise ModelError(
                _("A team's endpoint must be at a public address, and %(host)s is not.") % {"host": url.host}
            )
        # A copy, so that the caller's request keeps its host name.
        extensions = {**request.extensions, "sni_hostname": name}
        request = httpx2.Request(
            request.method, url, headers=request.headers, stream=request.stream, extensions=extensions
        )
        for address in addresses[:-1]:
            request.url = url.copy_with(host=address)
            try:
                return await self.inner.handle_async_request(request)
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                continue
        request.url = url.copy_with(host=addresses[-1])
        return await self.inner.handle_async_request(request)

    async def aclose(self) -> None:
        await self.inner.aclose()


class EndpointTransport(GuardedTransport):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(public_only=endpoint.public_only)
        self.key = endpoint.key

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        # The SDK's own headers are all dropped, because it fills them from OPENAI_* variables whatever the host.
        headers = HEADERS | {"accept": "application/json", "content-type": "application/json"}
        if self.key:
            headers["authorization"] = f"Bearer {self.key}"
        request = httpx2.Request(
            request.method, request.url, headers=headers, content=request.content, extensions=request.extensions
        )
        return await super().handle_async_request(request)


class Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self.stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self.stream:
            size += len(chunk)
            if size > MAX_ANSWER_BYTES:
                raise ModelError(
                    _("The endpoint's answer passed the limit of %(size)d MB.") % {"size": MAX_ANSWER_BYTES // 2**20}
                )
            yield chunk

    async def aclose(self) -> None:
        await self.stream.aclose()
