"""Masks keys in everything that an endpoint sends back. `model_client.py` passes all of it through here."""

import json
from dataclasses import replace

from tomori.core.masking import mask, mask_known
from tomori.core.text import shorten, storable
from tomori.llm.calls import Completion, Endpoint, ModelError, ToolCall

MAX_ERROR = 680


def mask_error(error: ModelError, endpoint: Endpoint) -> None:
    """Masked before it is cut, since half a key is no longer recognised."""
    error.args = (shorten(mask(storable(str(error)), [endpoint.key]), MAX_ERROR),)
    error.cause = shorten(mask(storable(error.cause), [endpoint.key]), MAX_ERROR)


def masked_text(text: str, endpoint: Endpoint) -> str:
    """A model may write about keys, so here only the real ones are masked, and not all that look like one."""
    return mask_known(text, [endpoint.key])


def masked_answer(answer: Completion, endpoint: Endpoint) -> Completion:
    calls = [
        ToolCall(masked_text(call.name, endpoint), json.loads(masked_text(json.dumps(call.arguments), endpoint)))
        for call in answer.tool_calls
    ]
    text, reasoning = (masked_text(each, endpoint) for each in (answer.text, answer.reasoning))
    return replace(answer, text=text, reasoning=reasoning, tool_calls=calls)
