"""Features that an endpoint does not support.

They are found by retrying in a weaker form, and remembered if the refusal named them.
"""

import re
from collections.abc import Iterator
from datetime import timedelta
from enum import StrEnum

from django.utils import timezone

from tomori.accounts.fingerprints import fingerprint
from tomori.llm.calls import Endpoint, EndpointRefused, Json
from tomori.llm.models import LearnedQuirks
from tomori.llm.refusals import TOO_LONG, UNKNOWN_MODEL, is_about_the_key

# Endpoints get upgraded, so the strongest form is tried again after a while.
REMEMBERED_FOR = timedelta(days=7)


class Quirk(StrEnum):
    NO_STRICT = "no_strict"
    NO_JSON_SCHEMA = "no_json_schema"
    NO_JSON_OBJECT = "no_json_object"
    NO_STREAM_OPTIONS = "no_stream_options"
    NO_STREAM = "no_stream"
    NO_NAMED_TOOL = "no_named_tool"
    NO_TOOL_CHOICE = "no_tool_choice"
    NO_TOOLS = "no_tools"
    TOOLS_NEED_NO_REASONING = "tools_need_no_reasoning"
    NO_SYSTEM_ROLE = "no_system_role"
    NO_MAX_TOKENS = "no_max_tokens"
    NO_TOKEN_CAP = "no_token_cap"
    NO_PICTURES = "no_pictures"


# In order: the words with which a refusal names a feature, and the quirks to try for it.
FEATURES = [
    (r"image_url|image input|\bvision\b|multi.?modal|support images|content.{0,30}a string", [Quirk.NO_PICTURES]),
    (r"stream_options|include_usage", [Quirk.NO_STREAM_OPTIONS]),
    (r"max_(completion_)?tokens", [Quirk.NO_MAX_TOKENS, Quirk.NO_TOKEN_CAP]),
    (r"reasoning_effort", [Quirk.TOOLS_NEED_NO_REASONING]),
    (r"\bstrict\b|invalid schema", [Quirk.NO_STRICT]),
    (
        r"response.?format|json.?(schema|object|mode)|structured|grammar|schema",
        [Quirk.NO_JSON_SCHEMA, Quirk.NO_JSON_OBJECT],
    ),
    (r"tool.choice", [Quirk.NO_NAMED_TOOL, Quirk.NO_TOOL_CHOICE]),
    (r"\bstream", [Quirk.NO_STREAM]),
    (r"tool|function", [Quirk.NO_TOOLS]),
    (r"system (role|message|prompt)|developer instruction|roles must alternate", [Quirk.NO_SYSTEM_ROLE]),
]
# Groq's answer when the model wrote a broken call or broken JSON.
MODEL_SLIPPED = "failed_generation"
AFTER_A_SLIP = [Quirk.NO_TOOLS, Quirk.NO_JSON_SCHEMA, Quirk.NO_JSON_OBJECT]
VAGUE = re.compile(
    r"invalid argument|bad request|invalid request|(unsupported|unknown|invalid) (parameter|field)|extra inputs", re.I
)
AFTER_A_VAGUE_REFUSAL = [Quirk.NO_JSON_SCHEMA, Quirk.NO_JSON_OBJECT, Quirk.NO_STREAM_OPTIONS, Quirk.NO_TOOLS]
NOT_SUPPORTED = re.compile(
    r"support|unavailable|not (available|allowed|permitted|enabled|implemented)|unknown|unrecognized|unexpected keyword"
    r"|must be|must alternate|requires",
    re.IGNORECASE,
)
# These are about one request or one moment, although they may name a feature as not supported.
ONLY_THIS_TIME = re.compile(
    r"too (many|large|complex|big|deep)|invalid schema|exceed|(less|greater) than|at (most|least)|[<>]="
    r"|temporar|try again|retry|overloaded|time[d ]*out|upstream|service.{0,4}unavailable|contact support"
    r"|(unsupported|invalid) image|image[ /](format|data|size|length|width|webp|png|jpe?g)",
    re.IGNORECASE,
)
# Statuses with which endpoints refuse the form of a request, rather than its key or its timing.
FORM_REFUSALS = {200, 400, 404, 415, 422, 500, 501}


def _identity(endpoint: Endpoint) -> Json:
    """What a model may do can differ by account, and nobody's refusal should weaken another's calls."""
    key = fingerprint("endpoint-key", endpoint.key)
    return {"base_url": endpoint.base_url, "model": endpoint.model, "key_fingerprint": key}


def remembered(endpoint: Endpoint) -> frozenset[str]:
    rows = LearnedQuirks.objects.filter(**_identity(endpoint), learned_at__gt=timezone.now() - REMEMBERED_FOR)
    return frozenset(rows.values_list("quirks", flat=True).first() or ())


def remember(endpoint: Endpoint, quirks: frozenset[str]) -> None:
    LearnedQuirks.objects.filter(learned_at__lte=timezone.now() - REMEMBERED_FOR).delete()
    LearnedQuirks.objects.update_or_create(**_identity(endpoint), defaults={"quirks": sorted(quirks)})


def remedies(refusal: EndpointRefused, model: str) -> Iterator[tuple[Quirk, bool]]:
    """The quirks that might get past this refusal, best first, each with whether later calls should keep it."""
    # A model's name may hold a word such as "tool".
    words = re.sub(rf"(?<![\w-]){re.escape(model)}(?![\w-])", "it", refusal.explanation)
    is_about_the_form = refusal.endpoint_status in FORM_REFUSALS and not is_about_the_key(refusal)
    if refusal.endpoint_status == 413 or TOO_LONG.search(words):
        yield Quirk.NO_PICTURES, False
    if not is_about_the_form or TOO_LONG.search(words) or UNKNOWN_MODEL.search(words):
        return
    if MODEL_SLIPPED in words:
        yield from ((quirk, False) for quirk in AFTER_A_SLIP)
        return
    # A 422 comes from checking the request's fields, so it would come every time.
    is_unsupported = refusal.endpoint_status == 422 or bool(NOT_SUPPORTED.search(words))
    is_plain = is_unsupported and refusal.endpoint_status != 500 and not ONLY_THIS_TIME.search(words)
    for feature, tries in FEATURES:
        if re.search(feature, words, re.IGNORECASE):
            yield from ((quirk, is_plain) for quirk in tries)
    # Endpoints refuse pictures in too many ways to list.
    yield Quirk.NO_PICTURES, False
    if VAGUE.search(words):
        yield from ((quirk, False) for quirk in AFTER_A_VAGUE_REFUSAL)
