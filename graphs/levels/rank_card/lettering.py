"""One line of text in any mix of scripts and emoji.

Pillow alone draws a line in one font, and joins or reorders letters only where the machine has FriBiDi.
"""

import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import regex
import uharfbuzz as hb
from bidi import algorithm as bidi
from PIL import Image

from graphs.levels.rank_card.fonts import EMOJI, INVISIBLE, can_draw, font_for

# A name must not turn the rest of its line around.
CONTROLS = regex.compile(r"[\p{Cc}\p{Bidi_Control}]")
# More than any script needs. A taller pile of accents would cover the card.
MAX_CLUSTER = 12
ELLIPSIS = "..."


class NoFont(Exception):
    pass


@dataclass(frozen=True)
class Glyph:
    """Lengths are in ems, with `y` upwards from the baseline."""

    font: hb.Font
    id: int
    x: float
    y: float


@dataclass(frozen=True)
class Line:
    glyphs: list[Glyph]
    ems: float

    def draw(self, image: Image.Image, left: float, baseline: int, size: float, color: str) -> None:
        for glyph in self.glyphs:
            _draw_glyph(image, glyph, left + glyph.x * size, baseline - glyph.y * size, size, color)


@dataclass(frozen=True)
class Style:
    """Neighbours with the same style are shaped together. Text at an odd `level` runs from right to left."""

    font: hb.Font
    script: str | None
    level: int


def lay_out(text: str, max_ems: float = float("inf")) -> Line:
    """Shortened to fit. Raises `NoFont` if a character cannot be drawn, or nothing would show."""
    text = unicodedata.normalize("NFC", " ".join(CONTROLS.sub("", text).split()))
    if not INVISIBLE.sub("", text).strip():
        raise NoFont
    clusters = [each[:MAX_CLUSTER] for each in regex.findall(r"\X", text)]
    line = _shape(clusters)
    while line.ems > max_ems and len(clusters) > 1:
        clusters = clusters[: max(1, min(len(clusters) - 1, int(len(clusters) * max_ems / line.ems)))]
        line = _shape([*clusters, *ELLIPSIS])
    return line


def _shape(clusters: list[str]) -> Line:
    levels = _levels_from_the_left(clusters)
    styles = list(_styles(clusters, levels))
    glyphs, pen = [], 0.0
    for style, places in groupby(levels, key=styles.__getitem__):
        buffer, upem = _buffer("".join(clusters[at] for at in sorted(places))), style.font.face.upem
        buffer.direction = "rtl" if style.level % 2 else "ltr"
        hb.shape(style.font, buffer)
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyphs.append(Glyph(style.font, info.codepoint, pen + position.x_offset / upem, position.y_offset / upem))
            pen += position.x_advance / upem
    return Line(glyphs, pen)


def _buffer(text: str) -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    return buffer


def _styles(clusters: list[str], levels: dict[int, int]) -> Iterator[Style]:
    last: Style | None = None
    for at, cluster in enumerate(clusters):
        script = _buffer(cluster).script
        # A joiner or an Arabic tatweel belongs to no script, and must not part the letters around it.
        if last and last.script and not script and not EMOJI.search(cluster) and can_draw(last.font, cluster):
            last = Style(last.font, last.script, levels[at])
        elif font := font_for(cluster):
            last = Style(font, script, levels[at])
        else:
            raise NoFont
        yield last


def _levels_from_the_left(clusters: list[str]) -> dict[int, int]:
    """Unicode's bidirectional algorithm: each cluster's index and level, in the order in which they are seen."""
    # It drops invisible characters, and refuses those that are newer than Python. "!" goes with its neighbours.
    firsts = "".join("!" if unicodedata.bidirectional(each[0]) in ("", "BN") else each[0] for each in clusters)
    storage = bidi.get_empty_storage()
    storage["base_level"] = bidi.get_base_level(firsts)
    storage["base_dir"] = "LR"[storage["base_level"]]
    bidi.get_embedding_levels(firsts, storage)
    for at, character in enumerate(storage["chars"]):
        character["at"] = at
    bidi.explicit_embed_and_overrides(storage)
    bidi.resolve_weak_types(storage)
    bidi.resolve_neutral_types(storage, False)
    bidi.resolve_implicit_levels(storage, False)
    bidi.reorder_resolved_levels(storage, False)
    return {each["at"]: each["level"] for each in storage["chars"]}


def _draw_glyph(image: Image.Image, glyph: Glyph, x: float, y: float, size: float, color: str) -> None:
    font, face = glyph.font, glyph.font.face
    scale, extents = size / face.upem, font.get_glyph_extents(glyph.id)
    if not (extents and extents.width and extents.height):
        return
    if face.has_color_png and (png := font.get_glyph_color_png(glyph.id).data):
        box = max(1, round(extents.width * scale)), max(1, round(-extents.height * scale))
        emoji = Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA").resize(box, Image.Resampling.LANCZOS)
        image.paste(emoji, (round(x + extents.x_bearing * scale), round(y - extents.y_bearing * scale)), emoji)
        return
    is_colored = face.glyph_has_color_paint(glyph.id) or bool(face.get_glyph_color_layers(glyph.id))
    raster = hb.RasterPaint() if is_colored else hb.RasterDraw()
    raster.transform = (scale, 0, 0, -scale, x, y)
    if is_colored:
        raster.set_glyph_extents(extents)
        raster.paint_glyph(font, glyph.id)
    else:
        raster.draw_glyph(font, glyph.id)
    if (drawn := raster.render()) and (area := drawn.extents).width and area.height:
        mode, layout = ("RGBA", "BGRa") if is_colored else ("L", "L")
        shape = Image.frombytes(mode, (area.width, area.height), drawn.buffer, "raw", layout, area.stride)
        image.paste(shape if is_colored else color, (area.x_origin, area.y_origin), shape)
