"""The one masking of credentials, for pages, prompts and logs alike."""

import html
import json
import logging
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from django.conf import settings

MASK = "••••"
SHORTEST_SECRET = 6
SHORTEST_PART = 8
# What the manuals of local endpoints say to enter where no key is needed. Masking these would hide ordinary words.
PLACEHOLDER_KEYS = {"ollama", "lm-studio", "lmstudio", "llama.cpp", "not-needed", "no-key", "unused", "anything"}

LOOKS_SECRET = re.compile(
    r"""
      \b(?:sk|gsk|xai|hf|ghp|github_pat|tomori)[-_](?=[\w-]{0,200}[A-Z0-9])[\w-]{16,}   # API keys, ours included
    | \bAIza[\w-]{30,}                                            # Google's keys
    | (?<![\w-])[\w-]{23,28}\.[\w-]{6,7}\.[\w-]{27,}              # a Discord bot token
    | (?<=/api/webhooks/)\d+/[\w-]{20,}                           # a Discord webhook's secret
    | (?<=Bearer\ )[\w.~+/=-]{16,}
    | (?<=/link/\#)[\w-]{40,}                                     # a one-time link
    """,
    re.VERBOSE | re.ASCII,
)

# The operator's secrets that are in the database, once this process has read them.
pasted_secrets: set[str] = set()


def mask(text: str, secrets: Iterable[str] = ()) -> str:
    """Hide the operator's secrets, the given ones, and anything shaped like a key."""
    return LOOKS_SECRET.sub(MASK, mask_known(text, secrets))


def mask_json(value: dict[str, Any], secrets: Iterable[str] = ()) -> dict[str, Any]:
    """Like `mask`, for every string in the value. Returns the same object if there is nothing to hide."""
    text = json.dumps(value)
    masked = mask_known(text, secrets)
    # The pattern is slow and never matches across a quote, and a schema repeats a few strings thousands of times.
    if LOOKS_SECRET.search('"'.join(set(masked.split('"')))):
        masked = LOOKS_SECRET.sub(MASK, masked)
    return value if masked == text else dict(json.loads(masked))


def mask_known(text: str, secrets: Iterable[str] = ()) -> str:
    """Hide the operator's secrets and the given ones, also as JSON, a URL or a web page would write them."""
    ours = (
        settings.DISCORD_TOKEN,
        settings.DISCORD_CLIENT_SECRET,
        settings.LLM_API_KEY,
        settings.SECRET_KEY,
        settings.ENCRYPTION_KEY,
    )
    for secret in (*ours, *pasted_secrets, *secrets):
        if len(secret) >= SHORTEST_SECRET and secret.casefold() not in PLACEHOLDER_KEYS:
            for spelling in _spellings(secret):
                text = _without_cut_secret(text.replace(spelling, MASK), spelling)
    return text


@lru_cache(maxsize=64)
def _spellings(secret: str) -> set[str]:
    in_json = json.dumps(secret)[1:-1]
    return {secret, in_json, in_json.replace("/", "\\/"), quote(secret, safe=""), html.escape(secret)}


def _without_cut_secret(text: str, secret: str) -> str:
    """Text that is still arriving, or was cut off, may end in the middle of one."""
    start = text.rfind(secret[:SHORTEST_PART], -len(secret))
    is_cut = start >= 0 and len(secret) > SHORTEST_PART and secret.startswith(text[start:])
    return text[:start] + MASK if is_cut else text


class MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return mask(super().format(record))
