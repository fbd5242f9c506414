import io
import threading
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from graphs.levels.api.rank_card import EXAMPLE
from graphs.levels.models import RankCardStyle
from graphs.levels.rank_card import drawing, fonts
from graphs.levels.rank_card.contents import rank_card
from graphs.levels.rank_card.lettering import lay_out
from graphs.levels.rank_card.missing_fonts import check_fonts, scripts_without_a_font
from tests.support.waiting import until
from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.discord import cdn
from tomori.discord.cdn import avatar_of
from tomori.discord.events import Member
from tomori.sandbox import pictures

IN_AVATAR, IN_BAR, IN_CORNER = (130, 70), (275, 200), (4, 4)
RED, ORANGE, DEFAULT = (255, 0, 0), (255, 136, 0), (124, 108, 245)


def encoded(color, size=(64, 64), kind="PNG", **options):
    Image.new("RGB", size, color).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def picture_in(discord, reply):
    return Image.open(io.BytesIO(pictures.find(discord.world, reply["attachments"][0]["picture"])[0]))


def card_for(name):
    return rank_card(Member(1, "wren", name), EXAMPLE, RankCardStyle())


@pytest.fixture
def ranked(levels):
    levels.bring([{"id": levels.id("Wren"), "xp": 225198}, {"id": levels.id("Fox"), "xp": 139000}])
    return levels


def test_rank_is_a_picture_with_alt_text_an_avatar_and_the_members_colour(ranked, discord, avatars, api):
    avatars[int(ranked.id("Fox"))] = encoded(RED)
    reply = discord.command("Wren", "rank")
    assert (reply["content"], reply["embeds"]) == ("", [])
    assert (
        reply["attachments"][0]["description"] == "Wren is level 46 and rank 1, with 225,198 XP. 1,107 XP to level 47"
    )
    assert picture_in(discord, reply).getpixel(IN_BAR) == DEFAULT

    def fox():
        return picture_in(discord, discord.command("Wren", "rank", member=ranked.id("Fox")))

    assert "not a colour" in discord.command("Fox", "rank-color", color="#12")["content"]
    assert discord.command("Fox", "rank-color", typing_in="color", color="pi") == [{"name": "Pink", "value": "#f06bb3"}]
    discord.command("Fox", "rank-color", color="F80")
    assert [fox().getpixel(each) for each in (IN_AVATAR, IN_BAR)] == [RED, ORANGE]
    avatars[int(ranked.id("Fox"))] = b"<html>"
    api.patch(f"{ranked.path}rank-card/", {"members_choose_color": False, "color": "#ff0000", "theme": "light"})
    assert [fox().getpixel(each) for each in (IN_CORNER, IN_BAR)] == [(247, 247, 251), RED]
    assert export_account(int(ranked.id("Fox")))["rank_card_color"] == [{"color": "#ff8800"}]
    erase_account(int(ranked.id("Fox")))
    assert export_account(int(ranked.id("Fox")))["rank_card_color"] == []


def test_a_slow_avatar_holds_up_nothing_and_a_refused_picture_becomes_text(ranked, discord, monkeypatch, wiretap):
    asked, arrived = [], threading.Event()
    monkeypatch.setattr(cdn, "avatar_of", lambda member: asked.append(member) or (arrived.wait(20) and None))
    with discord.world.lock:
        slow = [
            discord.sandbox.interactions.start(ranked.id("Fox"), discord.channel("levels"), "rank", {}) for _ in "abc"
        ]
    until(lambda: len(asked) == 2)
    discord.say("Moth")
    until(lambda: ranked.xp("Moth") == 10)
    assert discord.command("Moth", "help")["content"]
    assert not any(each.finished.is_set() for each in slow)
    arrived.set()
    until(lambda: all(each.finished.is_set() for each in slow))

    wiretap.refuse("PATCH", "@original", 400, {"message": "Explicit content", "code": 20009}, times=1)
    assert "Level **46**" in discord.command("Wren", "rank")["embeds"][0]["description"]


def test_an_avatar_comes_from_discords_host_once_and_within_a_size(network, endpoint):
    def serve(exchange):
        body = b"x" * 400_000 if "large" in exchange.path else encoded(RED)
        exchange.send_response(200)
        exchange.send_header("Content-Length", str(len(body)))
        exchange.end_headers()
        exchange.wfile.write(body)

    endpoint.models = serve
    found = [avatar_of(Member(7, avatar=each)) for each in ("small", "small", "large", "")]
    assert found == [encoded(RED), encoded(RED), None, None]
    assert network.lookups == ["cdn.discordapp.com"] * 2


def test_a_background_is_bounded_and_only_its_pixels_are_kept(levels, api):
    path = f"{levels.path}rank-card/"

    def upload(content):
        return api.post(f"{path}background/", {"file": SimpleUploadedFile("a.png", content)}, format="multipart").json()

    def corner():
        return Image.open(io.BytesIO(api.get(f"{path}preview/?name=x").content)).getpixel(IN_CORNER)

    plain = corner()
    assert upload(encoded(RED, (3000, 2000), "JPEG", comment="At home") + b"hidden")["background_bytes"]
    stored = bytes(RankCardStyle.objects.get().background)
    assert (Image.open(io.BytesIO(stored)).size, b"At home" in stored, b"hidden" in stored) == (
        (900, 260),
        False,
        False,
    )
    refusals = {
        "at most 25 million pixels": encoded(RED, (6000, 5000)),
        "at most 10 MB": encoded(RED) + bytes(10 * 2**20),
        "not a PNG": b"<svg xmlns='http://www.w3.org/2000/svg'/>",
        "damaged": encoded(RED, (900, 900))[:200],
    }
    for cause, content in refusals.items():
        assert cause in upload(content)["detail"]
    assert [api.patch(path, {"color": each}).status_code for each in ("red", "#ff0000; x")] == [400, 400]
    assert corner()[0] > plain[0] + 60
    api.delete(f"{path}background/")
    assert corner() == plain


@pytest.mark.skipif(bool(scripts_without_a_font()), reason="needs the Noto fonts")
def test_names_are_shaped_ordered_and_coloured():
    def glyphs(text):
        return [each.id for each in lay_out(text).glyphs]

    for name in ["灯里 ともり 등불", "น้ำผึ้ง", "क्षितिज", "مصباح 42 (x)", "𝓕𝓸𝔁", "🫨👩🏽‍🚀", "\u202eabc\u2067"]:
        assert drawing.drawable_name(card_for(name)) == name
        assert 0 not in glyphs(name)
    assert glyphs("aאב") == glyphs("a") + glyphs("ב") + glyphs("א")
    assert glyphs("אa") == glyphs("a") + glyphs("א")
    assert glyphs("سسس").count(*glyphs("س")) == 0
    # The vowel sign is typed after its consonant, and drawn before it.
    assert glyphs("कि")[1:] == glyphs("क")
    assert [len(glyphs(each)) for each in ("👩🏽‍🚀", "🇧🇷", "1️⃣")] == [1, 1, 1]
    assert lay_out("W" * 32, 10).ems <= 10
    green = Image.open(io.BytesIO(drawing.draw_card(card_for("🟩")).content)).getpixel((285, 80))
    assert green[1] > max(green[0], green[2]) + 30
    assert [drawing.drawable_name(card_for(each)) for each in ("a\U000f0000", "\u3164", "\u200b")] == ["wren"] * 3


def test_a_machine_with_no_fonts_draws_the_username_and_says_what_to_install(monkeypatch, request):
    monkeypatch.setattr(fonts, "FOLDERS", [])
    for remembered in (fonts._installed, fonts.font_for):
        remembered.cache_clear()
        request.addfinalizer(remembered.cache_clear)
    assert [drawing.drawable_name(card_for(each)) for each in ("灯里", "𝓕𝓸𝔁")] == ["wren", "Fox"]
    assert drawing.draw_card(replace(card_for("灯里"), level="Nível 20")).name == "rank.png"
    assert "fonts-noto-cjk" in next(check_fonts()).text
