from axe_playwright_python.base import AXE_SCRIPT

from tests.support.browser import screenshot, wait_for_forms

# Rules of lower impact are not run, since their findings would be left out.
SERIOUS_VIOLATIONS = """async () => {
  const isSerious = ({ impact }) => impact === "serious" || impact === "critical";
  const lesser = axe._audit.rules.filter((rule) => rule.impact && !isSerious(rule));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run({ rules, resultTypes: ["violations"], selectors: false, preload: false });
  return violations.filter(isSerious).map(({ id, nodes }) => `${id} at ${nodes[0].html.slice(0, 150)}`);
}"""


def serious_violations(page):
    """What axe-core finds."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(SERIOUS_VIOLATIONS)


def check_page(page, name):
    """Nothing serious for axe-core and nothing too wide, on a desktop and on a phone in the dark."""
    wait_for_forms(page)
    for suffix, width, scheme in (("-phone", 390, "dark"), ("", 1440, "light")):
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=scheme)
        screenshot(page, name + suffix)
        assert serious_violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


# Text that its box hides, that runs out of its button or off the screen, or that a closed list has no room for.
# Names that people chose (.clip), the canvas, and whatever can be scrolled to are exempt.
CUT_OFF = """() => {
  const ruler = document.createElement("canvas").getContext("2d");
  const isCutOff = (element) => {
    const style = getComputedStyle(element), box = element.getBoundingClientRect();
    const room = element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const widthOf = (text) => ruler.measureText(text).width;
    if (element.matches("select")) return [...element.options].some(({ text }) => widthOf(text) > room - 14);
    if (element.matches("input:placeholder-shown")) return widthOf(element.placeholder) > room;
    if (element.matches("input, textarea")) return false;
    const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!texts.length) return false;
    if (element.clientWidth && element.scrollWidth > element.clientWidth + 1 && style.overflowX !== "auto") return true;
    return box.right > innerWidth + 1 || box.left < -1;
  };
  return [...document.querySelectorAll("body *")]
    .filter((element) => element.checkVisibility() && element.getBoundingClientRect().width > 1)
    .filter((element) => !element.closest(".clip, .unseen, .skip, .react-flow, .table, pre, svg") && isCutOff(element))
    .map((element) => (element.placeholder ?? element.textContent).trim());
}"""
