"""Gives callers text, reasoning and tool calls, or one readable `ModelError`, with every key masked.

It also checks caps and records usage.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from tomori.llm import quirks, usage
from tomori.llm.calls import Caller, Completion, Endpoint, ModelError, Prompt
from tomori.llm.caps import within_cap
from tomori.llm.responses import model_names
from tomori.llm.retrying import Call, TimedOut, Watcher, wait_for
from tomori.llm.secrets import mask_error, masked_answer, masked_text

LIST_SECONDS = 15


def ask(
    endpoint: Endpoint,
    prompt: Prompt,
    caller: Caller,
    *,
    seconds: float,
    watch: Watcher | None = None,
    notify: Watcher | None = None,
) -> Completion:
    """`watch` gets the reasoning so far, several times a second. `notify` is told why a request is sent again."""
    if seconds <= 0:
        raise TimedOut
    deadline = time.monotonic() + seconds
    with _masking_errors(endpoint):
        endpoint = within_cap(endpoint, caller.team, seconds=seconds, watch=watch)
    masking_watch = watch and (lambda reasoning: watch(masked_text(reasoning, endpoint)))
    meter = usage.Meter(endpoint, caller, seconds)
    call, answer = Call(endpoint, prompt, deadline, masking_watch, notify, meter), None
    try:
        with _masking_errors(endpoint):
            answer = call.answer()
    finally:
        meter.finish(call.tokens, estimated=call.estimated, failed=answer is None)
    return masked_answer(answer, endpoint)


def takes_pictures(endpoint: Endpoint) -> bool:
    """True until the endpoint has refused one."""
    return quirks.Quirk.NO_PICTURES not in quirks.remembered(endpoint)


def list_models(endpoint: Endpoint) -> list[str]:
    from tomori.llm import wire

    try:
        with _masking_errors(endpoint):
            names = model_names(wait_for(wire.model_list(endpoint), time.monotonic() + LIST_SECONDS, lambda: None))
    except TimedOut:
        raise ModelError(
            _("The endpoint did not list its models in time. You can still type a model's name.")
        ) from None
    if not names:
        raise ModelError(_("The endpoint answered, but listed no models. You can still type a model's name."))
    return [masked_text(name, endpoint) for name in names]


@contextmanager
def _masking_errors(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        mask_error(error, endpoint)
        raise
