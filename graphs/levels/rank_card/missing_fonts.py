"""Tells the operator which names this machine has no font for."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from tomori.ops.doctor import Finding

INSTALL = "apt install fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji"
SAMPLES = {
    "é": _("accented letters"),
    "я": _("Cyrillic"),
    "漢": _("Chinese and Japanese"),
    "한": _("Korean"),
    "ع": _("Arabic"),
    "ש": _("Hebrew"),
    "ก": _("Thai"),
    "क": _("Devanagari"),
    "🦊": _("emoji"),
}


def scripts_without_a_font() -> list[str]:
    from graphs.levels.rank_card.fonts import font_for

    return [str(name) for sample, name in SAMPLES.items() if font_for(sample) is None]


def check_fonts() -> Iterator[Finding]:
    if missing := scripts_without_a_font():
        fix = f"Install the Noto fonts, as with `{INSTALL}`, and restart."
        yield Finding("Fonts", "off", f"Rank cards show the username for names with {', '.join(missing)}. {fix}")
    else:
        yield Finding("Fonts", "ok", "Rank cards can draw names in the common scripts, and emoji.")


checkups = [check_fonts]
