import re
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from tomori.core.text import Label

WIDTH, HEIGHT = 900, 260
HEX_COLOR = "#[0-9a-f]{6}"


@dataclass(frozen=True)
class Theme:
    label: Label
    paper: str
    ink: str
    muted: str
    track: str


THEMES = {
    "dark": Theme(_("Dark"), paper="#1e1f26", ink="#ffffff", muted="#c3c6d4", track="#3d3f4d"),
    "light": Theme(_("Light"), paper="#f7f7fb", ink="#1b1c24", muted="#484b5c", track="#d5d7e3"),
    "midnight": Theme(_("Midnight"), paper="#0d1733", ink="#ffffff", muted="#b9c8ee", track="#283a6b"),
    "forest": Theme(_("Forest"), paper="#11261d", ink="#ffffff", muted="#b9d8c7", track="#2c4d3e"),
}

NAMED_COLORS = {
    "#e5484d": _("Red"),
    "#f5873b": _("Orange"),
    "#f2c230": _("Yellow"),
    "#3fb86f": _("Green"),
    "#22b8b0": _("Teal"),
    "#3d8bfd": _("Blue"),
    "#9d6bf5": _("Purple"),
    "#f06bb3": _("Pink"),
}


def read_color(text: str) -> str | None:
    """As "#rrggbb", from a name in the current language, or from three or six hexadecimal digits."""
    text = text.strip().casefold()
    digits = text.removeprefix("#")
    code = "#" + ("".join(2 * each for each in digits) if len(digits) == 3 else digits)
    named = next((color for color, name in NAMED_COLORS.items() if name.casefold() == text), None)
    return named or (code if re.fullmatch(HEX_COLOR, code) else None)
