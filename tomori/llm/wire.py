"""One request through the openai SDK. Every way in which it can fail becomes a `ModelError`."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
import openai
from django.utils.translation import gettext as _
from openai.resources.chat import AsyncChat  # noqa: F401  The SDK would import this during the first call.

from tomori.llm.calls import Endpoint, Json, ModelError
from tomori.llm.ollama import require_whole_prompt
from tomori.llm.refusals import refusal_from
from tomori.llm.responses import Draft
from tomori.llm.transport import TIMEOUT, http_client


async def complete(endpoint: Endpoint, body: Json, draft: Draft) -> None:
    """Fill the draft as the answer arrives."""
    async with _client(endpoint) as client:
        request = client.chat.completions.with_streaming_response.create
        async with request(model=endpoint.model, messages=body["messages"], extra_body=body) as response:
            # Some endpoints answer a streaming request with one plain document.
            if "event-stream" not in response.headers.get("content-type", ""):
                draft.add(_document(await response.read()), whole=True)
            else:
                async for chunk in openai.AsyncStream(cast_to=object, response=response.http_response, client=client):
                    draft.add(chunk)
    if not draft.accepted:
        raise ModelError(_("The endpoint closed the connection without an answer. Try again."))
    await require_whole_prompt(endpoint, body, draft)


async def model_list(endpoint: Endpoint) -> Any:
    async with _client(endpoint) as client, client.models.with_streaming_response.list() as response:
        return _document(await response.read())


@asynccontextmanager
async def _client(endpoint: Endpoint) -> AsyncIterator[openai.AsyncOpenAI]:
    try:
        async with http_client(endpoint) as http:
            # The transport sets the real key.
            yield openai.AsyncOpenAI(
                api_key="unused", base_url=endpoint.base_url, http_client=http, max_retries=0, timeout=TIMEOUT
            )
    except openai.APIStatusError as error:
        raise refusal_from(error.status_code, error.body, error.response.headers) from None
    except (openai.APIConnectionError, httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        cause = error.__cause__ or error
        if isinstance(cause, ModelError):
            raise cause from None
        message = _(
            "The connection to the model's endpoint failed (%(reason)s). Check its address, and that it is running."
        )
        # The library's words can quote what the other side sent.
        name = type(cause).__name__
        raise ModelError(message % {"reason": str(cause) or name}, cause=message % {"reason": name}) from None
    except openai.APIError as error:
        raise refusal_from(200, error.body) from None
    except (ValueError, RecursionError):
        raise ModelError(_("The endpoint's answer was not valid JSON.")) from None


def _document(body: bytes) -> Any:
    if body.lstrip().startswith(b"<"):
        raise ModelError(_("The endpoint answered with a web page. Check its address, which usually ends in /v1."))
    document = json.loads(body.decode("utf-8-sig", "replace"))
    first = document[0] if isinstance(document, list) and document else document
    if isinstance(first, dict) and (first.get("error") or first.get("object") == "error"):
        raise refusal_from(200, first)
    return document
