"""What an endpoint's refusal means, and the error that says so."""

import json
import re
from collections.abc import Iterator, Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from django.utils import timezone
from django.utils.html import strip_tags
from django.utils.translation import gettext as _

from tomori.llm.calls import EndpointRefused, ModelError

MAX_READ = 20_000
# 529 is Anthropic's "overloaded".
BUSY_STATUSES = {429, 502, 503, 504, 529}
# These come with a 429 too, and waiting does not help.
OUT_OF_CREDIT = re.compile(r"insufficient.(quota|balance|credit)|credit balance", re.IGNORECASE)
TOO_LONG = re.compile(r"context.(length|size|window)|too long|too many tokens", re.IGNORECASE)
UNKNOWN_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|(unknown|invalid|no such|not a valid|unsupported) model\b"
    r"|\bmodels?[ /]\S* ?(is |was )?(not found|(does )?not exist|decommissioned)",
    re.IGNORECASE,
)
# OpenAI's answer when a model spends its whole cap on reasoning.
CAP_REACHED = re.compile(r"(max_(completion_)?tokens|output limit).{0,40}\breached", re.IGNORECASE)


def refusal_from(status: int, body: Any, headers: Mapping[str, str] | None = None) -> ModelError:
    """`status` is 200 for an error inside an answer or a stream."""
    if 300 <= status < 400:
        return ModelError(_("The endpoint answered with a redirect, which is never followed. Use its final address."))
    words, codes = words_in(body) or _("It gave no explanation."), list(_codes_in(body))
    if status == 200:
        start = _("The endpoint reported an error:")
        status = next((int(code) for code in codes if re.fullmatch("[45][0-9][0-9]", code)), status)
    else:
        start = _("The endpoint refused (HTTP %(status)d):") % {"status": status}
    explanation = " ".join([words, *codes])
    return EndpointRefused(
        f"{start} {words}",
        cause=_cause(status, explanation),
        status=status,
        explanation=explanation,
        retry_after=_retry_after(headers or {}),
    )


def is_busy(refusal: EndpointRefused) -> bool:
    """Whether the same request may well succeed after a wait."""
    return refusal.endpoint_status in BUSY_STATUSES and not OUT_OF_CREDIT.search(refusal.explanation)


def is_about_the_key(refusal: EndpointRefused) -> bool:
    return _refuses_key(refusal.endpoint_status, refusal.explanation)


def is_out_of_credit(refusal: EndpointRefused) -> bool:
    return refusal.endpoint_status == 402 or bool(OUT_OF_CREDIT.search(refusal.explanation))


def _refuses_key(status: int, explanation: str) -> bool:
    # Gemini and xAI answer 400 to a wrong key.
    return status in (401, 403) or (status == 400 and bool(re.search("api.key", explanation, re.IGNORECASE)))


def _cause(status: int, explanation: str) -> str:
    if status == 402 or OUT_OF_CREDIT.search(explanation):
        return _("The account behind the key has no credit left (HTTP %(status)d).") % {"status": status}
    if _refuses_key(status, explanation):
        return _("The endpoint did not accept the key (HTTP %(status)d).") % {"status": status}
    if status in BUSY_STATUSES:
        return _("The endpoint is busy or limits requests (HTTP %(status)d).") % {"status": status}
    if UNKNOWN_MODEL.search(explanation):
        return _("The endpoint does not know this model.")
    if TOO_LONG.search(explanation):
        return _("The prompt is longer than the model's context.")
    if status == 200 or status >= 500:
        return _("The endpoint failed while answering.")
    return _("The endpoint refused the request (HTTP %(status)d).") % {"status": status}


def words_in(body: Any) -> str:
    """An endpoint's own words about its error."""
    if isinstance(body, list):
        return "; ".join(filter(None, map(words_in, body[:5])))
    if isinstance(body, dict):
        words = next(filter(None, (words_in(body.get(key)) for key in ("error", "message", "detail", "msg"))), "")
        # OpenRouter's own message is generic, and keeps the provider's beside it.
        upstream = metadata.get("raw") if isinstance(metadata := body.get("metadata"), dict) else None
        return " ".join(filter(None, [words or json.dumps(body)[:MAX_READ], words_in(upstream)]))
    if isinstance(body, str):
        text = body[:MAX_READ]
        return " ".join((strip_tags(text) if text.lstrip().startswith("<") else text).split())
    return ""


def _codes_in(body: Any) -> Iterator[str]:
    """Only the keys that describe the error. Others, such as `input`, repeat the request and so name every feature."""
    for part in body[:5] if isinstance(body, list) else [body]:
        if isinstance(part, dict):
            yield from (str(part[key])[:200] for key in ("code", "param", "loc") if part.get(key))
            yield from ["failed_generation"] if "failed_generation" in part else []
            yield from _codes_in(part.get("error") or part.get("detail"))


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header holds either those or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
        return float(value)
    try:
        return max(0.0, (parsedate_to_datetime(value) - timezone.now()).total_seconds())
    except (ValueError, TypeError, OverflowError):
        return None
