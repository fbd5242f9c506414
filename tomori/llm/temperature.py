"""A low temperature for structured answers, where that is known to be safe.

Hosted reasoning models refuse any temperature, and local ones repeat themselves at a low one. But llama.cpp and Ollama
default to 0.8 and 1, at which a small model picks cards at random. Their first words show which kind this is.
"""

import re

from django.core.cache import cache

from tomori.accounts.fingerprints import fingerprint
from tomori.llm.calls import Endpoint
from tomori.llm.responses import Draft

LOW_TEMPERATURE = 0.2
LOCAL_ENGINES = re.compile(r"fp_ollama|b[0-9]+-\w+")
KEPT_SECONDS = 7 * 24 * 3600


def is_known_to_need_low_temperature(endpoint: Endpoint) -> bool:
    return bool(cache.get(_name(endpoint)))


def needs_low_temperature(draft: Draft) -> bool:
    """It can be asked of an answer that has only begun."""
    if not LOCAL_ENGINES.fullmatch(draft.fingerprint):
        return False
    text, reasoning = draft.text_and_reasoning()
    return not reasoning and (bool(draft.finish_reason) or text.startswith("{"))


def note_engine(endpoint: Endpoint, draft: Draft) -> None:
    cache.set(_name(endpoint), needs_low_temperature(draft), KEPT_SECONDS)


def _name(endpoint: Endpoint) -> str:
    return "low-temperature:" + fingerprint("endpoint-model", (endpoint.base_url, endpoint.model))
