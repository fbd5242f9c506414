"""The one masking of credentials, for pages, prompts and logs alike."""

import logging
import re
from collections.abc import Iterable

from django.conf import settings

MASK = "••••"
SHORTEST_SECRET = 6

LOOKS_SECRET = re.compile(
    r"""
      \b(?:sk|gsk|xai|hf|ghp|github_pat|tomori)[-_](?=[\w-]{0,200}[A-Z0-9])[\w-]{16,}   # API keys, ours included
    | \bAIza[\w-]{30,}                                            # Google's keys
    | (?<![\w-])[\w-]{23,28}\.[\w-]{6,7}\.[\w-]{27,}              # a Discord bot token
    | (?<=/api/webhooks/)\d+/[\w-]{20,}                           # a Discord webhook's secret
    | (?<=Bearer\ )[\w.~+/=-]{16,}
    | (?<=/link/)[\w-]{40,}                                       # a one-time link
    """,
    re.VERBOSE | re.ASCII,
)


def mask(text: str, secrets: Iterable[str] = ()) -> str:
    """Hide the operator's secrets, the given ones, and anything shaped like a key."""
    ours = (
        settings.DISCORD_TOKEN,
        settings.DISCORD_CLIENT_SECRET,
        settings.LLM_API_KEY,
        settings.SECRET_KEY,
        settings.ENCRYPTION_KEY,
    )
    for secret in (*ours, *secrets):
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, MASK)
    return LOOKS_SECRET.sub(MASK, text)


class MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return mask(super().format(record))
