import re

import polib
import pytest
from django.conf import settings

from tomori.discord.slash import global_definitions
from tomori.sandbox import commands

CATALOGUES = [
    settings.LOCALE_PATHS[0] / language / "LC_MESSAGES" / f"{domain}.po"
    for language in ("pt_BR", "fr")
    for domain in ("django", "djangojs")
]


def blanks(text):
    """What gets filled in, or has to be typed as it is."""
    return set(re.findall(r"%\(\w+\)[.\d]*[sdf]|\{\w+\}|</?\w+>", text))


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_every_text_is_translated_and_keeps_its_blanks(path):
    entries = polib.pofile(path)
    assert len(entries) > 300
    assert [entry.msgid for entry in entries if not entry.translated()] == []
    last_form = [(entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[1]) for entry in entries]
    assert [english for english, translated in last_form if blanks(english) != blanks(translated)] == []


@pytest.mark.parametrize(("language", "limit"), [("en", "24,000"), ("fr", "24\xa0000"), ("pt-br", "24.000")])
def test_a_limit_is_written_as_its_reader_writes_numbers(api, team, language, limit):
    page = api.get(f"/teams/{team.slug}/agents/skills/new/", headers={"Accept-Language": language})
    assert limit in page.text


def test_translated_slash_commands_fit_discords_limits(world):
    definitions = global_definitions()
    commands.overwrite(world, commands.GLOBAL, definitions)
    waiting, texts = list(definitions), []
    while waiting:
        part = waiting.pop()
        waiting += [*part.get("options", []), *part.get("choices", [])]
        texts += [*part.get("description_localizations", {}).values(), *part.get("name_localizations", {}).values()]
    assert {"fr", "pt-BR"} <= set(definitions[0]["description_localizations"])
    assert [text for text in texts if len(text) > 100] == []
