"""How long a rank card takes to draw and encode, and the memory that drawing adds. The avatar is already downloaded."""

import io
import os
import tempfile
import time
from dataclasses import replace
from statistics import median

import django
import psutil

ROUNDS = 40
NAMES = {
    "Latin": "Wren of the Reeds",
    "CJK": "灯里 ともり 등불",
    "Arabic and Hebrew": "مصباح الليل שלום",
    "Thai and Devanagari": "น้ำผึ้ง क्षितिज",
    "32 emoji": "🦊🌙🎮👩🏽‍🚀🇧🇷🔥🎲🐉" * 4,
    "no font has it": "\U000f0000",
}


def milliseconds(work, *args):
    start = time.perf_counter()
    work(*args)
    return 1000 * (time.perf_counter() - start)


def noise(size):
    """It compresses worse than any photograph."""
    from PIL import Image

    Image.frombytes("RGB", size, os.urandom(3 * size[0] * size[1])).save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def measure():
    from graphs.levels.api.rank_card import EXAMPLE
    from graphs.levels.models import RankCardStyle
    from graphs.levels.rank_card.contents import rank_card
    from tomori.discord.events import Member

    cards = {kind: rank_card(Member(1, "wren", name), EXAMPLE, RankCardStyle()) for kind, name in NAMES.items()}
    before, start = psutil.Process().memory_info().rss, time.perf_counter()
    from graphs.levels.rank_card.backgrounds import reencode_background
    from graphs.levels.rank_card.drawing import draw_card

    print(f"Loading the libraries: {1000 * (time.perf_counter() - start):.0f} ms")
    avatar, background = noise((256, 256)), reencode_background(io.BytesIO(noise((900, 260))))
    print(f"{'Name, ms':22}{'first':>8}{'median':>8}{'slowest':>8}{'with a background':>20}")
    for kind, card in cards.items():
        first, *later = (milliseconds(draw_card, card, avatar) for _ in range(ROUNDS))
        veiled = median(milliseconds(draw_card, replace(card, background=background), avatar) for _ in range(ROUNDS))
        print(f"{kind:22}{first:8.0f}{median(later):8.0f}{max(later):8.0f}{veiled:20.0f}")
    print(f"Resident memory added: {(psutil.Process().memory_info().rss - before) / 2**20:.0f} MB")


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TOMORI_DATA_DIR": folder, "TOMORI_ENV_FILE": os.devnull, "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ["DJANGO_SETTINGS_MODULE"] = "tomori.settings"
        django.setup()
        measure()


if __name__ == "__main__":
    main()
