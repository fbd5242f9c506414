"""Stands in for DNS and for the connection to a team's endpoint, so that no test dials anything but its own server."""

import httpx2
import pytest

from tomori.llm import transport

PUBLIC = "93.184.215.14"
TEAM_URL = "https://models.example/v1"


class Network(httpx2.AsyncBaseTransport):
    """Notes each address that would have been dialled, and hands the request to the scripted endpoint instead."""

    def __init__(self, endpoint):
        self.scripted = httpx2.URL(endpoint.url)
        self.answers, self.unreachable, self.lookups, self.dialled = [[PUBLIC]], set(), [], []

    async def resolve(self, host, port):
        self.lookups.append(host)
        found = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if isinstance(found, Exception):
            raise found
        return found

    async def handle_async_request(self, request):
        self.dialled.append((request.url.host, request.extensions.get("sni_hostname"), request.headers["host"]))
        if request.url.host in self.unreachable:
            raise httpx2.ConnectError("No route")
        url = self.scripted.copy_with(raw_path=request.url.raw_path)
        handed_on = httpx2.Request(request.method, url, headers=request.headers, stream=request.stream)
        async with httpx2.AsyncHTTPTransport() as loopback:
            response = await loopback.handle_async_request(handed_on)
            body = await response.aread()
        return httpx2.Response(response.status_code, headers=response.headers, stream=httpx2.ByteStream(body))


@pytest.fixture
def network(endpoint, monkeypatch):
    network = Network(endpoint)
    monkeypatch.setattr(transport, "resolve", network.resolve)
    monkeypatch.setattr(transport, "connector", lambda: network)
    return network
