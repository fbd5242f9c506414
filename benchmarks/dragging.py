"""Dragging one card in Chromium, with 10 and 200 cards in view: a mouse move on every frame, for 240 frames.

A frame is smooth if it comes within 1.5 times the 16.7 ms of a 60 Hz screen. The main thread's time is Chromium's own
count, and depends less than the frames do on what else the machine is doing.
"""

import io
import tempfile
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from tests.support.processes import Installation, call, chromium_path
from tests.support.waiting import until

SIZES = (10, 200)
FRAMES = 240

DRAG = """async ([card, frames]) => {
  const box = card.getBoundingClientRect(), times = [];
  const send = (target, type, step) => target.dispatchEvent(new MouseEvent(type, {
    bubbles: true, view: window, buttons: 1,
    clientX: box.x + box.width / 2 + step / 2, clientY: box.y + box.height / 2 + 40 * Math.sin(step / 20),
  }));
  send(card, "mousedown", 0);
  for (let step = 1; step <= frames; step++) {
    send(window, "mousemove", step);
    times.push(await new Promise(requestAnimationFrame));
  }
  send(window, "mouseup", frames);
  return { moved: card.getBoundingClientRect().x - box.x, gaps: times.slice(1).map((time, at) => time - times[at]) };
}"""


def laid_out(size):
    cards = [("level_reached", {"level": 5}), *[("send_dm", {"text": "{member} is level {level}"})] * 9] * (size // 10)
    return {
        "kind": "reward",
        "cards": [
            {"id": f"c{at}", "type": name, "fields": fields, "position": {"x": 270 * (at // 10), "y": 150 * (at % 10)}}
            for at, (name, fields) in enumerate(cards)
        ],
        "links": [{"from": f"c{at - 1}", "port": "next", "to": f"c{at}"} for at in range(size) if at % 10],
    }


def drag(page, size):
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_seconds():
        return next(
            each["value"]
            for each in session.send("Performance.getMetrics")["metrics"]
            if each["name"] == "TaskDuration"
        )

    until(lambda: page.locator(".react-flow__edge").count() == size * 9 // 10)
    page.wait_for_load_state("networkidle")
    start = busy_seconds()
    dragged = page.evaluate(DRAG, [page.locator("[data-id=c4]").element_handle(), FRAMES])
    work, gaps = 1000 * (busy_seconds() - start) / FRAMES, dragged["gaps"]
    assert dragged["moved"] > FRAMES / 3, "The card did not follow the mouse"
    smooth = sum(gap < 25 for gap in gaps) / len(gaps)
    frames = f"{median(gaps):.1f} ms median, {quantiles(gaps, n=20)[-1]:.1f} ms p95, {smooth:.0%} smooth"
    print(f"{size} cards: frames {frames}; main thread {work:.1f} ms a frame")
    return work


@contextmanager
def installed(folder):
    tomori = Installation(folder)
    try:
        yield tomori
    finally:
        with redirect_stdout(io.StringIO()):
            tomori.close()


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        installed(Path(folder)) as tomori,
        sync_playwright() as playwright,
    ):
        token, site = tomori.bootstrap(server=10**17), tomori.serve().url
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        link = tomori.run("login-link", "owner").stdout.split()[-1]
        page.goto(f"{site}/{link.split('/', 3)[3]}")
        page.get_by_role("button").click()
        page.on("dialog", lambda dialog: dialog.accept())
        work = []
        for version, size in enumerate(SIZES):
            path = f"{site}/api/v1/servers/{10**17}/reward-graph/"
            assert call("PUT", path, {"version": version, "graph": laid_out(size)}, token)[0] == 200
            page.goto(f"{site}/servers/{10**17}/rewards/")
            work.append(drag(page, size))
        print(f"A frame's work at {SIZES[1]} cards is {work[1] / work[0]:.1f} times that at {SIZES[0]}")


if __name__ == "__main__":
    main()
