"""One call to a model, which may take several requests: after a wait, in a weaker form, or with other settings."""

import asyncio
import concurrent.futures
import json
import math
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from tomori.core.loops import background_loop
from tomori.llm import quirks, usage
from tomori.llm.calls import Completion, Endpoint, EndpointRefused, Json, ModelError, Prompt, ToolCall
from tomori.llm.refusals import CAP_REACHED, is_busy
from tomori.llm.request_body import request_body, without_pictures
from tomori.llm.responses import Draft, reasoning_field
from tomori.llm.strict_schema import without_nulls
from tomori.llm.temperature import LOW_TEMPERATURE, is_known_to_need_low_temperature, needs_low_temperature, note_engine
from tomori.llm.written_calls import calls_in_text

T = TypeVar("T")

TICK_SECONDS = 0.2
METER_SECONDS = 5
MAX_WAITS = 4
# Doubled each time, where the endpoint does not say how long to wait.
FIRST_WAIT_SECONDS = 1.0
REASONING_TOKENS = 14_000
PICTURE_TOKENS = 1100

# Called in the caller's thread. Whatever it raises ends the call.
Watcher = Callable[[str], object]


class TimedOut(ModelError):
    def __init__(self) -> None:
        super().__init__(_("The model did not finish in time, so it was cut off. Try again, or choose a faster model."))


class _Stopped(Exception):
    """By the prompt's `stop_if`."""


class _NeedsLowTemperature(Exception):
    """Asking again costs little, since such an engine has cached the prompt."""


class Call:
    def __init__(
        self,
        endpoint: Endpoint,
        prompt: Prompt,
        deadline: float,
        watch: Watcher | None,
        notify: Watcher | None,
        meter: usage.Meter,
    ) -> None:
        self.meter, self.metered_at = meter, -math.inf
        self.endpoint, self.prompt, self.deadline, self.watch, self.notify = endpoint, prompt, deadline, watch, notify
        self.quirks = self.lasting_quirks = self.known_quirks = quirks.remembered(endpoint)
        self.draft, self.waits, self.cap_was_raised = Draft(), 0, False
        self.has_low_temperature = bool(prompt.schema) and is_known_to_need_low_temperature(endpoint)
        # Over all its requests.
        self.tokens, self.estimated = (0, 0), False

    def answer(self) -> Completion:
        while True:
            try:
                self.send()
            except EndpointRefused as refusal:
                if not self.recover_from(refusal):
                    raise
                continue
            except _NeedsLowTemperature:
                self.has_low_temperature = True
                continue
            if not (self.draft.reasoning_reached_cap and self.raise_cap()):
                break
        if self.lasting_quirks != self.known_quirks:
            quirks.remember(self.endpoint, self.lasting_quirks)
        text, reasoning = self.draft.text_and_reasoning()
        note_engine(self.endpoint, self.draft)
        text, written = calls_in_text(text, self.prompt.tools)
        calls = self.draft.tool_calls() or (written if self.prompt.tools else [])
        calls = [ToolCall(call.name, without_nulls(call.arguments)) for call in calls]
        return Completion(text, reasoning, calls, self.draft.cut_off, *self.tokens)

    def send(self) -> None:
        # The SDK takes a tenth of the process's memory, which a bot that never asks a model need not pay.
        from tomori.llm import wire

        temperature = {"temperature": LOW_TEMPERATURE} if self.has_low_temperature else {}
        body, self.draft = request_body(self.prompt, self.quirks) | temperature, Draft()

        def tick() -> None:
            self.note_progress(body)
            if self.prompt.schema and not temperature and needs_low_temperature(self.draft):
                raise _NeedsLowTemperature
            self.tick()
            if self.prompt.stop_if and self.prompt.stop_if("".join(self.draft.content)):
                raise _Stopped

        self.note_progress(body)
        try:
            with suppress(_Stopped):
                wait_for(wire.complete(self.endpoint, body, self.draft), self.deadline, tick)
        finally:
            if self.draft.accepted:
                reported = self.draft.reported_tokens()
                asked, written = reported or _estimated_tokens(body, self.draft)
                self.tokens = (self.tokens[0] + asked, self.tokens[1] + written)
                self.estimated |= not reported

    def note_progress(self, body: Json) -> None:
        if time.monotonic() - self.metered_at > METER_SECONDS:
            self.metered_at = time.monotonic()
            asked, written = _estimated_tokens(body, self.draft)
            self.meter.note_progress((self.tokens[0] + asked, self.tokens[1] + written))

    def tick(self) -> None:
        if self.watch:
            text, reasoning = self.draft.text_and_reasoning()
            self.watch(reasoning or (reasoning_field(text) if self.prompt.schema else ""))

    def recover_from(self, refusal: EndpointRefused) -> bool:
        """Whether to send another request."""
        if is_busy(refusal):
            return self.wait(refusal)
        if CAP_REACHED.search(refusal.explanation):
            return self.raise_cap()
        return not self.draft.content and self.step_down(refusal)

    def wait(self, refusal: EndpointRefused) -> bool:
        seconds = FIRST_WAIT_SECONDS * 2**self.waits if refusal.retry_after is None else refusal.retry_after
        parts = {"cause": refusal.cause, "seconds": math.ceil(seconds)}
        if self.waits == MAX_WAITS:
            return False
        if time.monotonic() + seconds >= self.deadline:
            if refusal.retry_after:
                late = _("It asked for a wait of %(seconds)d s, which is more than the time left.") % parts
                raise ModelError(f"{refusal} {late}", cause=f"{refusal.cause} {late}") from None
            return False
        self.waits, self.draft = self.waits + 1, Draft()
        if self.notify:
            self.notify(_("%(cause)s Trying again in %(seconds)d s.") % parts)
        wait_for(asyncio.sleep(seconds), self.deadline, self.tick)
        if self.notify:
            self.notify("")
        return True

    def raise_cap(self) -> bool:
        """Endpoints count reasoning against the cap, which was meant for the answer."""
        if self.cap_was_raised or not self.prompt.max_tokens:
            return False
        self.prompt = replace(self.prompt, max_tokens=self.prompt.max_tokens + REASONING_TOKENS)
        self.cap_was_raised = True
        return True

    def step_down(self, refusal: EndpointRefused) -> bool:
        refused = request_body(self.prompt, self.quirks)
        for quirk, is_lasting in quirks.remedies(refusal, self.endpoint.model):
            if request_body(self.prompt, self.quirks | {quirk}) != refused:
                self.quirks |= {quirk}
                self.lasting_quirks |= {quirk} if is_lasting else set()
                return True
        return False


def wait_for(work: Coroutine[Any, Any, T], deadline: float, tick: Callable[[], object]) -> T:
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


def _estimated_tokens(body: Json, draft: Draft) -> tuple[int, int]:
    messages, pictures = without_pictures(body["messages"])
    asked = json.dumps([messages, body.get("tools", [])], ensure_ascii=False)
    written = "".join([*draft.reasoning, *draft.content, *(call["arguments"] for call in draft.calls)])
    return usage.estimate_tokens(asked) + pictures * PICTURE_TOKENS, usage.estimate_tokens(written)
