"""Draws a rank card. It touches neither the database nor the network."""

import contextlib
import io
import unicodedata
from functools import lru_cache

import regex
from PIL import Image, ImageDraw, ImageOps

from graphs.levels.rank_card.contents import RankCard
from graphs.levels.rank_card.lettering import Line, NoFont, lay_out
from graphs.levels.rank_card.themes import HEIGHT, WIDTH
from tomori.discord.messages import File

MARGIN, AVATAR, RING = 36, 176, 6
LEFT, RIGHT = MARGIN + AVATAR + 2 * RING + 32, WIDTH - MARGIN
NAME_SIZE, SMALLEST_NAME_SIZE = 50, 32
BAR_TOP, BAR_HEIGHT = 186, 30
# How much of the theme's colour lies over a background, so that the text can be read on any picture.
VEIL = 0.62
MAX_AVATAR_SIDE = 1024
# Pillow draws shapes with jagged edges, so they are drawn larger and reduced.
OVERSAMPLING = 3


def draw_card(card: RankCard, avatar: bytes | None = None) -> File:
    theme, image = card.theme, Image.new("RGB", (WIDTH, HEIGHT), card.theme.paper)
    if card.background:
        image = Image.blend(Image.open(io.BytesIO(card.background), formats=["JPEG"]), image, VEIL)
    name, rank, level, progress = drawable_name(card), _label(card.rank), _label(card.level), _label(card.progress)
    _draw_avatar(image, card, name, avatar)

    rank_size = min(46, 200 / rank.ems)
    rank.draw(image, RIGHT - rank.ems * rank_size, 96, rank_size, theme.ink)
    room = RIGHT - LEFT - rank.ems * rank_size - 28
    fitted = lay_out(name, room / SMALLEST_NAME_SIZE)
    fitted.draw(image, LEFT, 96, min(NAME_SIZE, room / max(fitted.ems, 1)), theme.ink)
    level.draw(image, LEFT, BAR_TOP - 18, 32, theme.ink)
    progress_size = min(26, (RIGHT - LEFT - level.ems * 32 - 28) / progress.ems)
    progress.draw(image, RIGHT - progress.ems * progress_size, BAR_TOP - 18, progress_size, theme.muted)

    image.paste(theme.track, (LEFT, BAR_TOP), _pill(RIGHT - LEFT, BAR_HEIGHT))
    if card.share:
        filled = max(BAR_HEIGHT, round((RIGHT - LEFT) * card.share))
        image.paste(card.color, (LEFT, BAR_TOP), _pill(filled, BAR_HEIGHT))

    # A photograph is slow to write as PNG, and ten times the size.
    encoded = io.BytesIO()
    if card.background:
        image.save(encoded, "JPEG", quality=90, subsampling=0)
    else:
        image.save(encoded, "PNG", compress_level=2)
    return File("rank.jpg" if card.background else "rank.png", encoded.getvalue(), card.alt_text)


def drawable_name(card: RankCard) -> str:
    """Never boxes: fancy letters give way to plain ones, and those to the username."""
    for name in (card.name, unicodedata.normalize("NFKC", card.name), card.username):
        with contextlib.suppress(NoFont):
            lay_out(name)
            return name
    return "?"


def _label(text: str) -> Line:
    try:
        return lay_out(text)
    except NoFont:
        return lay_out(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())


def _draw_avatar(image: Image.Image, card: RankCard, name: str, avatar: bytes | None) -> None:
    """Without one, the name's first letter stands in."""
    outer = AVATAR + 2 * RING
    top = (HEIGHT - outer) // 2
    image.paste(card.color, (MARGIN, top), _pill(outer, outer))
    face = Image.new("RGB", (AVATAR, AVATAR), card.theme.track)
    if picture := avatar and _opened(avatar):
        face.paste(picture, mask=picture)
    elif letter := regex.search(r"(?=[\p{L}\p{N}\p{Emoji_Presentation}])\X", name):
        with contextlib.suppress(NoFont):
            initial = lay_out(letter[0])
            initial.draw(face, (AVATAR - initial.ems * 84) / 2, AVATAR // 2 + 30, 84, card.theme.ink)
    image.paste(face, (MARGIN + RING, top + RING), _pill(AVATAR, AVATAR))


def _opened(avatar: bytes) -> Image.Image | None:
    with contextlib.suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        picture = Image.open(io.BytesIO(avatar), formats=["PNG"])
        if max(picture.size) <= MAX_AVATAR_SIDE:
            return ImageOps.fit(picture.convert("RGBA"), (AVATAR, AVATAR))
    return None


@lru_cache(maxsize=8)
def _pill(width: int, height: int) -> Image.Image:
    mask = Image.new("L", (width * OVERSAMPLING, height * OVERSAMPLING))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), mask.height // 2, fill=255)
    return mask.reduce(OVERSAMPLING)
