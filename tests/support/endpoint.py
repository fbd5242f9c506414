"""A model endpoint on loopback that gives scripted answers to the real openai SDK."""

import contextlib
import json
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.strict_mode import strict_mode_fault


class Exchange(BaseHTTPRequestHandler):
    """A scripted step is a function of this. `body` is the request's JSON."""

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        self.arrived_at, self.body = time.time(), json.loads(sent)
        endpoint = self.server.endpoint
        endpoint.requests.append(self.body)
        endpoint.headers.append(self.headers)
        with contextlib.suppress(ConnectionError):
            if fault := strict_mode_fault(self.body):
                refuses(f"Invalid schema for response_format: {fault}")(self)
            else:
                (endpoint.script.popleft() if endpoint.script else endpoint.otherwise)(self)

    def do_GET(self):
        self.server.endpoint.headers.append(self.headers)
        self.server.endpoint.models(self)

    def send(self, body, status=200, content_type="application/json", **headers):
        data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": content_type, "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def start_stream(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()

    def chunk(self, finish_reason=None, usage=None, **delta):
        event = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}], "usage": usage}
        self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *args):
        pass


def says(text="", *, finish_reason="stop", usage=(100, 20), **message):
    """`message` may hold reasoning_content or tool_calls."""
    counts = usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]}

    def step(exchange):
        if exchange.body.get("stream"):
            exchange.start_stream()
            exchange.chunk(content=text, **message)
            exchange.chunk(finish_reason, counts)
            exchange.wfile.write(b"data: [DONE]\n\n")
        else:
            choice = {"message": {"content": text, **message}, "finish_reason": finish_reason}
            exchange.send({"choices": [choice], "usage": counts})

    return step


def proposes(operations=(), message="Here you are.", reasoning="Thought about it.", **more):
    return says(json.dumps({"reasoning": reasoning, "message": message, "operations": list(operations), **more}))


def calls(name, **arguments):
    call = {
        "index": 0,
        "id": "call_1",
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }
    return says(finish_reason="tool_calls", tool_calls=[call])


def refuses(message, status=400):
    return lambda exchange: exchange.send({"error": {"message": message}}, status)


class Endpoint:
    def __init__(self, tls=None):
        self.script, self.requests, self.headers, self.gates = deque(), [], [], []
        self.otherwise = refuses("The script has no more answers.")
        self.models = lambda exchange: exchange.send({"data": [{"id": "scripted"}, {"id": "other"}]})
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Exchange, bind_and_activate=False)
        self.server.endpoint, self.server.request_queue_size = self, 256
        self.server.server_bind()
        self.server.server_activate()
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def will(self, *steps):
        self.script.extend(steps)

    def will_hold(self, step):
        """The step is taken once the event that this returns is set."""
        self.gates.append(gate := threading.Event())
        self.will(lambda exchange: gate.wait(120) and step(exchange))
        return gate

    def prompt(self, index=-1):
        """All the text of one request."""
        return "\n".join(message["content"] for message in self.requests[index]["messages"])

    def tools(self, index=-1):
        """The names of the tools that one request offered, natively or inside its schema."""
        request = self.requests[index]
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema", {})
        in_schema = schema.get("properties", {}).get("tool_call", {}).get("anyOf", [])
        native = [tool["function"]["name"] for tool in request.get("tools", [])]
        return native or [call["properties"]["name"]["enum"][0] for call in in_schema if "properties" in call]

    def close(self):
        for gate in self.gates:
            gate.set()
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def endpoint():
    with contextlib.closing(Endpoint()) as endpoint:
        yield endpoint


@pytest.fixture
def model(workers, endpoint, settings):
    """The endpoint, set as the platform's, with Celery workers to call it."""
    settings.LLM_BASE_URL, settings.LLM_MODEL = endpoint.url, "scripted"
    return endpoint
