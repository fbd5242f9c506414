"""Gives callers text, reasoning and tool calls, or one readable `ModelError`. It checks caps and records usage."""

import asyncio
import concurrent.futures
import json
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from tomori.llm import quirks, usage
from tomori.llm.calls import Answer, Caller, Endpoint, EndpointRefused, Json, ModelError, Prompt
from tomori.llm.json_tools import calls_in_text
from tomori.llm.reading import Draft, model_names, reasoning_field
from tomori.loops import background_loop

T = TypeVar("T")

TICK_SECONDS = 0.2
LIST_SECONDS = 15

# Called in the caller's thread while it waits, with the reasoning so far. Whatever it raises ends the call.
Watcher = Callable[[str], object]


class TimedOut(ModelError):
    def __init__(self) -> None:
        super().__init__(_("The model did not finish in time, so it was cut off. Try again, or choose a faster model."))


def ask(endpoint: Endpoint, prompt: Prompt, caller: Caller, *, seconds: float, watch: Watcher | None = None) -> Answer:
    # The SDK takes a tenth of the process's memory, which a bot that never asks a model need not pay.
    from tomori.llm import wire

    if seconds <= 0:
        raise TimedOut
    usage.require_credits(endpoint, caller.team)
    deadline, draft, answer = time.monotonic() + seconds, Draft(), None
    form = lasting = known = quirks.remembered(endpoint)

    def tick() -> None:
        if watch:
            text, reasoning = draft.text_and_reasoning()
            watch(reasoning or (reasoning_field(text) if prompt.schema else ""))

    try:
        while answer is None:
            body, draft = quirks.request_body(prompt, form), Draft()
            try:
                _wait_for(wire.complete(endpoint, body, draft), deadline, tick)
                answer = _answer(prompt, body, draft)
            except EndpointRefused as refusal:
                if any(draft.content) or (weaker := quirks.step_down(prompt, form, refusal)) is None:
                    raise
                if not quirks.is_passing(refusal):
                    lasting |= weaker - form
                form = weaker
    finally:
        estimated = draft.accepted and not draft.reported_tokens()
        usage.record(endpoint, caller, _tokens(body, draft), estimated=estimated, failed=answer is None)
    if lasting != known:
        quirks.remember(endpoint, lasting)
    return answer


def list_models(endpoint: Endpoint) -> list[str]:
    from tomori.llm import wire

    try:
        names = model_names(_wait_for(wire.model_list(endpoint), time.monotonic() + LIST_SECONDS, lambda: None))
    except TimedOut:
        raise ModelError(
            _("The endpoint did not list its models in time. You can still type a model's name.")
        ) from None
    if not names:
        raise ModelError(_("The endpoint answered, but listed no models. You can still type a model's name."))
    return names


def _wait_for(work: Coroutine[Any, Any, T], deadline: float, tick: Callable[[], None]) -> T:
    """Socket timeouts never cut off an endpoint that trickles, so the request runs where it can be cancelled."""
    future = asyncio.run_coroutine_threadsafe(work, background_loop("model-calls"))
    try:
        while not concurrent.futures.wait([future], TICK_SECONDS).done:
            if time.monotonic() > deadline:
                raise TimedOut
            tick()
        return future.result()
    finally:
        future.cancel()


def _answer(prompt: Prompt, body: Json, draft: Draft) -> Answer:
    (text, reasoning), calls = draft.text_and_reasoning(), draft.tool_calls()
    if prompt.tools and not calls:
        text, calls = calls_in_text(text, {tool.name for tool in prompt.tools})
    return Answer(text, reasoning, calls, draft.cut_off, *_tokens(body, draft))


def _tokens(body: Json, draft: Draft) -> tuple[int, int]:
    if not draft.accepted:
        return 0, 0
    asked = json.dumps([body["messages"], body.get("tools", [])], ensure_ascii=False)
    written = "".join([*draft.reasoning, *draft.content, *(call["arguments"] for call in draft.calls)])
    return draft.reported_tokens() or (usage.estimate_tokens(asked), usage.estimate_tokens(written))
