"""From the / key to the frame that shows the list, in Chromium, with the built-in skills alone and with 500 more."""

import statistics

from benchmarks.assistant_scene import scene

OPENINGS = 15

WATCH = """() => {
  window.timing = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const afterPaint = () => setTimeout(() => resolve(performance.now() - timeStamp));
    const isOpen = () => document.querySelector("#command-list [role=option]");
    const look = () => (isOpen() ? afterPaint() : requestAnimationFrame(look));
    requestAnimationFrame(look);
  }, { once: true }));
}"""


def main() -> None:
    with scene() as tomori:
        for count in (0, 500):
            tomori.prepare(f"add_commands({count})")
            with tomori.panel() as page:
                times = []
                for _ in range(OPENINGS):
                    page.evaluate(WATCH)
                    page.keyboard.press("/")
                    times.append(page.evaluate("timing"))
                    listed = page.locator("#command-list [role=option]").first.get_attribute("aria-setsize")
                    page.keyboard.press("Backspace")
                    page.wait_for_timeout(300)
            print(f"{listed} commands: first {times[0]:.0f} ms, median {statistics.median(times):.0f} ms")


if __name__ == "__main__":
    main()
