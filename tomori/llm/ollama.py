"""Notices a prompt that the endpoint cut to fit the model's context without saying so, as Ollama does.

Ollama drops the earliest messages until the rest fits, then tokens from the start of what is left, and drops more if
the answer fills the context. Its OpenAI-compatible route has no way to turn that off, but its own API does.
"""

import json
import re

import httpx2
from django.utils.translation import gettext as _

from tomori.core.text import grouped
from tomori.llm.calls import Endpoint, Json, ModelError
from tomori.llm.refusals import TOO_LONG
from tomori.llm.request_body import without_pictures
from tomori.llm.responses import Draft
from tomori.llm.transport import http_client

FINGERPRINT = "fp_ollama"
# Room for what a chat template adds to the messages.
TEMPLATE_TOKENS = 500
# A prompt that was cut by tokens is reported as about one context, or half of one.
CONTEXT_SIZES = [2**power for power in range(10, 21)]
NEAR = 16


class PromptWasCut(ModelError):
    def __init__(self, context: int | None) -> None:
        known = _("This needs more than the model's context of %(size)s tokens, so the endpoint dropped part of it.")
        unknown = _("This needs more than the model's context, so the endpoint dropped part of it.")
        remedy = _(
            "The answer was not used. Give the model a longer context: for Ollama, start it with "
            "OLLAMA_CONTEXT_LENGTH=16384 or more."
        )
        super().__init__(f"{known % {'size': grouped(context)} if context else unknown} {remedy}")


async def require_whole_prompt(endpoint: Endpoint, body: Json, draft: Draft) -> None:
    is_ollama, tokens = draft.fingerprint == FINGERPRINT, draft.reported_tokens()
    context, body = None, body | {"messages": without_pictures(body["messages"])[0]}
    if is_ollama:
        context, was_cut = await _ask_ollama(endpoint, body, sum(tokens or ()))
        if was_cut:
            raise PromptWasCut(context)
    # For an older Ollama, or one behind a proxy: no tokenizer needs fewer tokens than there are words.
    if tokens and (is_ollama or any(abs(tokens[0] - size) <= NEAR for size in CONTEXT_SIZES)):
        words = sum(len(re.findall(r"[^\W_]+", message["content"])) for message in body["messages"])
        if tokens[0] < words:
            raise PromptWasCut(context)


async def _ask_ollama(endpoint: Endpoint, body: Json, tokens_used: int) -> tuple[int | None, bool]:
    """The model's context, and whether the call overran it. A proxy may not pass these two routes on."""
    api, prompt = endpoint.base_url.rstrip("/").removesuffix("/v1") + "/api", _prompt_of(body)
    context = None
    try:
        async with http_client(endpoint) as http:
            context = _context_of(endpoint.model, (await http.get(f"{api}/ps")).json())
            if context and tokens_used > context:
                return context, True
            # A token is at least one byte.
            if context and len(json.dumps(prompt, ensure_ascii=False).encode()) + TEMPLATE_TOKENS < context:
                return context, False
            # This is refused at once if the prompt is too long. Otherwise the prompt is still in Ollama's cache.
            options = {"model": endpoint.model, "truncate": False, "stream": False, "options": {"num_predict": 1}}
            response = await http.post(f"{api}/chat", json=prompt | options)
            return context, response.is_error and bool(TOO_LONG.search(response.text))
    except (httpx2.HTTPError, OSError, ValueError):
        return context, False


def _prompt_of(body: Json) -> Json:
    return {key: body[key] for key in ("messages", "tools") if key in body}


def _context_of(model: str, running: object) -> int | None:
    names = (model.casefold(), f"{model}:latest".casefold())
    match running:
        case {"models": list(models)}:
            for each in models:
                match each:
                    case {"name": str(name), "context_length": int(length)} if name.casefold() in names:
                        return length
    return None
