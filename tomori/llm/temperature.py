"""A low temperature for structured answers, where that is known to be safe.

Hosted reasoning models refuse any temperature, and local ones repeat themselves at a low one. But llama.cpp and Ollama
default to 0.8 and 1, at which a small model picks cards at random. Their first answer shows which kind this is.
"""

import re

from django.core.cache import cache

from tomori.accounts.fingerprints import fingerprint
from tomori.llm.calls import Endpoint, Json, Prompt
from tomori.llm.responses import Draft

LOW = 0.2
LOCAL_ENGINES = re.compile(r"fp_ollama|b[0-9]+-\w+")
KEPT_SECONDS = 7 * 24 * 3600


def temperature_for(endpoint: Endpoint, prompt: Prompt) -> Json:
    return {"temperature": LOW} if prompt.schema and cache.get(_name(endpoint)) else {}


def note_engine(endpoint: Endpoint, draft: Draft, *, has_reasoned: bool) -> None:
    cache.set(_name(endpoint), bool(LOCAL_ENGINES.fullmatch(draft.fingerprint)) and not has_reasoned, KEPT_SECONDS)


def _name(endpoint: Endpoint) -> str:
    return "low-temperature:" + fingerprint("endpoint-model", (endpoint.base_url, endpoint.model))
