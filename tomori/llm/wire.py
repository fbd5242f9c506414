"""One request through the openai SDK. Every way in which it can fail becomes a `ModelError`."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
import openai
from django.utils.translation import gettext as _
from openai.resources.chat import AsyncChat  # noqa: F401  The SDK would import this during the first call.

from tomori.llm.calls import Endpoint, EndpointRefused, Json, ModelError
from tomori.llm.reading import Draft, explanation_in
from tomori.llm.transport import Transport
from tomori.masking import mask
from tomori.text import shorten, storable

CONNECT_SECONDS = 10
MAX_EXPLANATION = 600


async def complete(endpoint: Endpoint, body: Json, draft: Draft) -> None:
    """Fill the draft as the answer arrives."""
    async with _client(endpoint) as client:
        request = client.chat.completions.with_streaming_response.create
        async with request(model=endpoint.model, messages=body["messages"], extra_body=body) as response:
            # Some endpoints answer a streaming request with one plain document.
            if "event-stream" not in response.headers.get("content-type", ""):
                draft.add(_document(endpoint, await response.read()), whole=True)
                return
            async for chunk in openai.AsyncStream(cast_to=object, response=response.http_response, client=client):
                draft.add(chunk)
    if not draft.accepted:
        raise ModelError(_("The endpoint closed the connection without an answer. Try again."))


async def model_list(endpoint: Endpoint) -> Any:
    async with _client(endpoint) as client, client.models.with_streaming_response.list() as response:
        return _document(endpoint, await response.read())


@asynccontextmanager
async def _client(endpoint: Endpoint) -> AsyncIterator[openai.AsyncOpenAI]:
    timeout = httpx2.Timeout(None, connect=CONNECT_SECONDS)
    try:
        async with httpx2.AsyncClient(transport=Transport(endpoint), trust_env=False, timeout=timeout) as http:
            # The transport sets the real key.
            yield openai.AsyncOpenAI(
                api_key="unused", base_url=endpoint.base_url, http_client=http, max_retries=0, timeout=timeout
            )
    except openai.APIStatusError as error:
        raise _refusal(endpoint, error.status_code, error.body) from None
    except (openai.APIConnectionError, httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        cause = error.__cause__ or error
        if isinstance(cause, ModelError):
            raise cause from None
        reason = _safe(endpoint, str(cause) or type(cause).__name__)
        raise ModelError(
            _("The connection to the model's endpoint failed (%(reason)s). Check its address, and that it is running.")
            % {"reason": reason}
        ) from None
    except openai.APIError as error:
        raise _refusal(endpoint, 200, error.body) from None
    except (ValueError, RecursionError):
        raise ModelError(_("The endpoint's answer was not valid JSON.")) from None


def _document(endpoint: Endpoint, body: bytes) -> Any:
    if body.lstrip().startswith(b"<"):
        raise ModelError(_("The endpoint answered with a web page. Check its address, which usually ends in /v1."))
    document = json.loads(body.decode("utf-8-sig", "replace"))
    first = document[0] if isinstance(document, list) and document else document
    if isinstance(first, dict) and (first.get("error") or first.get("object") == "error"):
        raise _refusal(endpoint, 200, first)
    return document


def _refusal(endpoint: Endpoint, status: int, body: object) -> ModelError:
    if 300 <= status < 400:
        return ModelError(_("The endpoint answered with a redirect, which is never followed. Use its final address."))
    explanation = _safe(endpoint, explanation_in(body)) or _("It gave no explanation.")
    start = (
        _("The endpoint reported an error:")
        if status == 200
        else _("The endpoint refused (HTTP %(status)d):") % {"status": status}
    )
    return EndpointRefused(
        f"{start} {explanation}",
        cause=start.rstrip(": "),
        status=status,
        explanation=f"{explanation} {shorten(str(body), 4000)}",
    )


def _safe(endpoint: Endpoint, text: str) -> str:
    return shorten(mask(storable(text), [endpoint.key]), MAX_EXPLANATION)
