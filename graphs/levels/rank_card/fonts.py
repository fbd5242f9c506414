"""Finds, among the fonts that are installed on this machine, one that can draw a character."""

import os
from functools import cache, lru_cache
from pathlib import Path

import regex
import uharfbuzz as hb
from PIL import ImageFont

FOLDERS = [
    "~/.local/share/fonts",
    "~/.fonts",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    os.environ.get("WINDIR", "/Windows") + "/Fonts",
]
SUFFIXES = (".ttf", ".ttc", ".otf")
# By file name, best first. Any other font follows these.
PREFERRED = [
    "^NotoSans-Bold$",
    "^NotoSans(Arabic|Hebrew|Thai|Devanagari|CJK)-Bold$",
    "^(segoeuib|Arial Bold|DejaVuSans-Bold)$",
    "Sans[^-]*-Bold$",
    "Sans[^-]*-Regular$",
]
COLOR_EMOJI = regex.compile("(?i)color ?emoji|seguiemj|twemoji")
# Boxes are all that the first draws.
UNUSABLE = regex.compile("(?i)lastresort|italic|oblique")
# They steer shaping, and need no glyph.
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
EMOJI = regex.compile(r"\p{Emoji_Presentation}(?!\ufe0e)|\ufe0f|\u20e3|[^©®™\P{Extended_Pictographic}](?!\ufe0e)")


@lru_cache(maxsize=4096)
def font_for(cluster: str) -> hb.Font | None:
    """`cluster` is what a reader takes for one character, such as a letter with its accents, or a family emoji."""
    paths = _installed()
    if EMOJI.search(cluster):
        paths = sorted(paths, key=lambda path: not COLOR_EMOJI.search(path.stem))
    if not (found := next((path for path in paths if can_draw(_open(path), cluster)), None)):
        return _built_in() if can_draw(_built_in(), cluster) else None
    return _kept_open(found)


def can_draw(font: hb.Font, cluster: str) -> bool:
    return all(font.get_nominal_glyph(ord(each)) for each in INVISIBLE.sub("", cluster))


@cache
def _installed() -> list[Path]:
    # Unlike pathlib's, these put up with a user who has no home, and with a folder that cannot be read.
    found = (each for folder in FOLDERS for each in os.walk(os.path.expanduser(folder)))  # noqa: PTH111
    files = (Path(folder, name) for folder, _, names in found for name in names if name.lower().endswith(SUFFIXES))
    return sorted((path for path in files if not UNUSABLE.search(path.stem) and os.access(path, os.R_OK)), key=_order)


def _order(path: Path) -> tuple[bool, int, str]:
    place = next((at for at, name in enumerate(PREFERRED) if regex.search(name, path.stem)), len(PREFERRED))
    # An emoji font has digits too, for its keycaps.
    return bool(COLOR_EMOJI.search(path.stem)), place, path.name


def _open(path: Path) -> hb.Font:
    """The file is mapped, so only the parts that are read take memory."""
    return hb.Font(hb.Face(hb.Blob.from_file_path(str(path))))


@cache
def _kept_open(path: Path) -> hb.Font:
    font = _open(path)
    if font.face.has_var_data:
        font.set_variations({"wght": 700})
    return font


@cache
def _built_in() -> hb.Font:
    """Pillow's own, for a machine with no fonts. It has enough for a username."""
    font = ImageFont.load_default(10)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return hb.Font(hb.Face(font.font_bytes))
