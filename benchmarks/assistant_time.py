"""Tomori's own share of an answer, in Chromium against `tomori serve`, with a 20-card graph on screen.

"In" is from the Enter key to the endpoint's having the request. "Out" is from the endpoint's last byte to the checked
proposal's being in the page. The conversation grows as it goes.
"""

import statistics
import time
from typing import Any

from playwright.sync_api import Page

from benchmarks.assistant_scene import Scene, scene
from tests.support.endpoint import proposes

QUESTIONS = 15
THINKING_SECONDS = 0.5
EDIT = [{"op": "set_fields", "card": "c1", "fields": {"level": 6}}]

WATCH = """(answer) => {
  window.timing = new Promise((resolve) => {
    let sent;
    addEventListener("keydown", (event) => { sent = performance.timeOrigin + event.timeStamp; }, { once: true });
    const log = document.querySelector("[role=log]");
    const observer = new MutationObserver(() => {
      if (!log.textContent.includes(answer)) return;
      observer.disconnect();
      resolve([sent, performance.timeOrigin + performance.now()]);
    });
    observer.observe(log, { childList: true, subtree: true });
  });
}"""


def one_question(tomori: Scene, page: Page, answer: str) -> tuple[float, float]:
    moments = []

    def answer_slowly(exchange: Any) -> None:
        moments.append(exchange.arrived_at * 1000)
        time.sleep(THINKING_SECONDS)
        proposes(EDIT, answer)(exchange)
        moments.append(time.time() * 1000)

    tomori.endpoint.will(answer_slowly)
    page.fill("#composer", "Make the first reward come at level 6")
    page.evaluate(WATCH, answer)
    page.keyboard.press("Enter")
    sent, shown = page.evaluate("timing")
    page.wait_for_timeout(200)
    return moments[0] - sent, shown - moments[1]


def main() -> None:
    with scene() as tomori, tomori.panel() as page:
        for others in (range(1, 1), range(1, 51)):
            tomori.prepare(f"add_servers({others})")
            times = [one_question(tomori, page, f"Answer {len(others)}-{each}.") for each in range(QUESTIONS)]
            way_in, way_out = (statistics.median(each) for each in zip(*times, strict=True))
            total = statistics.median(map(sum, times))
            print(f"{len(others)} other servers: median {total:.0f} ms (in {way_in:.0f} ms, out {way_out:.0f} ms)")


if __name__ == "__main__":
    main()
