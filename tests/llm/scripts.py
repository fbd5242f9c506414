"""Steps for the scripted endpoint, and prompts, that several of these tests share."""

import contextlib
import json
import threading

from tests.support.endpoint import says
from tomori.llm.calls import Tool

SCHEMA = {
    "type": "object",
    "properties": {"reasoning": {"type": "string"}, "message": {"type": "string"}},
    "required": ["message"],
    "additionalProperties": False,
}
WHY = Tool(
    "why",
    "Why a member got no reward.",
    {"type": "object", "properties": {"member": {"type": "string"}}, "required": ["member"]},
)
REPORT = Tool("report", "The last seven days.")


def streams(*events):
    """Each event is a delta's keys, a whole chunk, or a line as it goes on the wire."""

    def step(exchange):
        exchange.start_stream()
        for event in events:
            if isinstance(event, str):
                exchange.wfile.write(f"{event}\n\n".encode())
            elif event.keys() & {"choices", "error"}:
                exchange.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
            else:
                exchange.chunk(**event)

    return step


def sends(body, status=200, **headers):
    return lambda exchange: exchange.send(body, status, **headers)


def refusing(dislikes, error, *, status=400, otherwise=None):
    """Refuses every request that `dislikes` holds for."""
    body = {"error": {"message": error}} if isinstance(error, str) else error
    return lambda exchange: (sends(body, status) if dislikes(exchange.body) else otherwise or says("Fine."))(exchange)


class Endless:
    """Writes the same bytes until the caller hangs up."""

    def __init__(self, piece, *, pause=0.0, status=200, content_type="text/event-stream"):
        self.piece, self.pause, self.status, self.content_type = piece, pause, status, content_type
        self.hung_up = threading.Event()

    def __call__(self, exchange):
        if self.piece:
            exchange.send_response(self.status)
            exchange.send_header("Content-Type", self.content_type)
            exchange.end_headers()
        with contextlib.suppress(ConnectionError):
            while self.piece and not self.hung_up.wait(self.pause):
                exchange.wfile.write(self.piece)
            exchange.rfile.read()
        self.hung_up.set()


def event(text):
    return b'data: {"choices": [{"delta": {"content": "%s"}}]}\n\n' % text
