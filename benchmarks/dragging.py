"""The editor with 300 cards in Chromium: opening it, dragging a card, and searching.

Opening lasts from the start of the navigation to the frame that shows every card and link. The first time, the browser
has nothing cached and the server has not drawn an editor yet. A drag is a mouse move on every frame, with all the cards
and the minimap in view, and then close up. A frame is late after 25 ms, which is 1.5 frames of a 60 Hz screen. The main
thread's time is Chromium's own count, and depends less than the frames do on what else the machine is doing. A search
lasts from a keystroke to the end of the frame that shows its matches.
"""

import io
import tempfile
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.support.processes import Installation, call, chromium_path
from tests.support.waiting import until

CARDS = 300
LINKS = CARDS * 9 // 10
FRAMES = 300
OPENINGS = 6
LATE_MS = 25
SERVER = 10**17
SEARCHES = ("level 150", "send dm", "c299", "no such card")

WATCH_OPENING = f"""(function watch() {{
  if (document.querySelectorAll(".react-flow__edge").length < {LINKS}) requestAnimationFrame(watch);
  else setTimeout(() => {{ window.openedAt = performance.now(); }});
}})()"""

WATCH_TYPING = """(box) => {
  window.answers = [];
  box.addEventListener("keydown", ({ timeStamp }) =>
    box.addEventListener("input", () =>
      requestAnimationFrame(() => setTimeout(() => answers.push(performance.now() - timeStamp))), { once: true }));
}"""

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


def laid_out():
    """Thirty paths of ten cards, in two rows."""
    cards = []
    for at in range(CARDS):
        path, step = divmod(at, 10)
        card = {"type": "send_dm", "fields": {"text": f"{{member}} has read page {at}"}}
        trigger = {"type": "level_reached", "fields": {"level": 5 * (path + 1)}}
        position = {"x": 316 * (path % 15), "y": 134 * step + 1400 * (path // 15)}
        cards.append({"id": f"c{at}", "position": position, **(card if step else trigger)})
    links = [{"from": f"c{at - 1}", "port": "next", "to": f"c{at}"} for at in range(CARDS) if at % 10]
    return {"kind": "reward", "cards": cards, "links": links}


def opening(page, address):
    page.add_init_script(WATCH_OPENING)
    times = []
    for _ in range(OPENINGS):
        page.goto(address)
        times.append(until(lambda: page.evaluate("window.openedAt")))
        page.wait_for_load_state("networkidle")
    first, *later = times
    print(f"Opening {CARDS} cards: {first:.0f} ms the first time, then {median(later):.0f} ms median (target 1,000)")


def drag(page, card_id, view):
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_seconds():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    start = busy_seconds()
    dragged = page.evaluate(DRAG, [page.locator(f"[data-id={card_id}]").element_handle(), FRAMES])
    work, gaps = 1000 * (busy_seconds() - start) / FRAMES, dragged["gaps"]
    assert dragged["moved"] > FRAMES / 3, "The card did not follow the mouse"
    late = sum(gap > LATE_MS for gap in gaps) / len(gaps)
    print(f"Dragging, {view}: {late:.1%} of frames over {LATE_MS} ms (target 2%); main thread {work:.1f} ms a frame")


def searching(page):
    box = page.get_by_role("combobox", name="Find a card")
    box.evaluate(WATCH_TYPING)
    box.click(delay=100)
    keys = [key for text in SEARCHES for key in (*text, *["Backspace"] * len(text))]
    for count, key in enumerate(keys, 1):
        page.keyboard.press(key)
        until(lambda count=count: page.evaluate("answers.length") == count)
    times = page.evaluate("answers")
    print(f"Searching: {median(times):.0f} ms median, {max(times):.0f} ms at most, over {len(keys)} keys (target 50)")


def jump_to(page, card_id):
    page.get_by_role("combobox", name="Find a card").fill(card_id)
    page.keyboard.press("Enter")
    until(lambda: page.locator(f"[data-id={card_id}]").bounding_box()["width"] > 200)
    page.wait_for_load_state("networkidle")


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
        token, site = tomori.bootstrap(server=SERVER), tomori.serve().url
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        link = tomori.run("login-link", "owner").stdout.split()[-1]
        page.goto(f"{site}/{link.split('/', 3)[3]}")
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(lambda address: link.split("/", 3)[3] not in address)
        page.on("dialog", lambda dialog: dialog.accept())
        path = f"{site}/api/v1/servers/{SERVER}/reward-graph/"
        assert call("PUT", path, {"version": 0, "graph": laid_out()}, token)[0] == 200
        opening(page, f"{site}/servers/{SERVER}/rewards/")
        drag(page, "c74", "all in view")
        searching(page)
        jump_to(page, "c154")
        drag(page, "c154", "close up")


if __name__ == "__main__":
    main()
