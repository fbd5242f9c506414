"""What a member types shows as typed, wherever the template puts it, and brings nothing into effect."""

import re

import pytest
from django.utils import timezone

from graphs.document.values import Mention
from graphs.language.events import Event, Situation
from graphs.language.facts import SERVER_NAME, Facts
from graphs.language.placeholders import fill, fill_messages, fill_title
from graphs.language.supposing import SupposedFacts
from tomori.discord.events import Member


def situation(name="Wren", **values):
    return Situation(
        Event("command_used", Member(7, name=name), values),
        Facts(SupposedFacts(Member(7), {SERVER_NAME: "Hall"}), timezone.now()),
    )


@pytest.mark.parametrize(
    ("template", "typed", "posted"),
    [
        ("{v}", "a_b *c*", r"a\_b \*c\*"),
        ("{v}", "1. one\n - two", "1\\. one\n \\- two"),
        ("{v}", "see https://example.org/a_b?c=~d#e, _ok_", r"see https://example.org/a_b?c=~d#e, \_ok\_"),
        ("{v}", "(https://example.org/@wren_).", "(https://example.org/@wren_)."),
        ("{v}", "<https://example.org/a_b>", r"\<<https://example.org/a_b>\>"),
        ("{v}", "[safe](https://example.org)", r"\[safe\](https://example.org)"),
        ("{v}", "https://example.org/<@1>`", "https://example.org/%3C@1%3E%60"),
        ("{v}", "https://**loud**", r"https\://\*\*loud\*\*"),
        ("{v}", "steam://run/1", r"steam\://run/1"),
        ("||{v}||", "https://example.org/a||b_c", "||https://example.org/a%7C%7Cb_c||"),
        ("https://example.org/wiki/{v}", "Red_fox_(animal)", "https://example.org/wiki/Red_fox_(animal)"),
        ("https://example.org/{v}", "a **b** <@1>", "https://example.org/a%20**b**%20%3C@1%3E"),
        ("https://example.org/?q={v}", "C# & tea_é", "https://example.org/?q=C%23%20%26%20tea_é"),
        ("**https://example.org/{v}**", "a**b", "**https://example.org/a%2A%2Ab**"),
        ("[Go](https://example.org/{v}) {v}", "a_b)", r"[Go](https://example.org/a_b%29) a\_b)"),
        ("[Go]({v})", "**a**", r"[Go](\*\*a\*\*)"),
        ("[{v}](https://example.org)", "a](b", r"[a\](b](https://example.org)"),
        ("{v}{v}", "*](", r"\*\](\*\]("),
        ("Run `{v}` or {v}", "a_b *", r"Run `a_b *` or a\_b \*"),
        ("`{v}`", "` **out** `", "`ˋ **out** ˋ`"),
        ("`{v}` `x`", "", "`\u200b` `x`"),
        ("```\n{v}\n```", "a_b\n``", "```\na_b\n\u200b`\u200b\u200b`\u200b\n```"),
        ("```{v}```", "py\nx", "```\u200bpy\nx```"),
        (r"\`{v}\`", "*", r"\`\*\`"),
        ("a ` b {v}", "*", r"a ` b \*"),
        ("\\{v}", "*a*", r"\\\*a\*"),
        ("{v}", 0.00005, "0.00005"),
        ("`{member}` `{v}`", Mention("<#5>", "#seed_swap"), "`Wren` `#seed_swap`"),
    ],
)
def test_a_value_shows_as_typed(template, typed, posted):
    assert fill(template, situation(v=typed)).content == posted


@pytest.mark.parametrize("marker", ["`", "``", "||", "**"])
@pytest.mark.parametrize("word", ["a*b ", "a*b"])
def test_a_long_value_is_split_whole_and_each_message_keeps_its_markup(marker, word):
    parts = [text.content for text in fill_messages(f"{marker}{{v}}{marker}", situation(v=word * 1500 + "z"))]
    assert all(len(part) <= 2000 and part.startswith(marker) and part.endswith(marker) for part in parts)
    inside = [part[len(marker) : -len(marker)] for part in parts]
    shown = inside if "`" in marker else [re.sub(r"\\(.)|\*", r"\1", part) for part in inside]
    assert "".join(shown).replace(" ", "") == "a*b" * 1500 + "z"


def test_a_template_that_repeats_a_long_value_has_an_end():
    assert len(fill_messages("{v}" * 600, situation(v="x" * 6000))) <= 10


def test_a_nickname_is_never_a_link():
    assert fill("{name}", situation("https://example.org")).content == r"https\://example.org"


def test_a_title_has_names_and_no_backslashes():
    values = {"text": "a_b*", "who": Member(8, name="Fox_"), "where": Mention("<#5>", "#tea"), "n": 1e-07}
    title = fill_title("{member} {text} {who} {where} {n}", situation("W_ren", **values))
    assert title == "W_ren a_b* Fox_ #tea 0.0000001"
