"""Browsers keep our scripts for as long as they are current, and no longer."""

import re

import pytest
from playwright.sync_api import expect

from tomori.core.static_version import files_version

FILES_FROM_THE_NETWORK = """() => performance.getEntriesByType("resource")
  .filter(({ name, transferSize }) => transferSize && !name.includes("/api/")).map(({ name }) => name)"""


def test_a_second_page_asks_for_no_file_again_and_follows_a_change_of_language(page_of, owner, server):
    page = page_of(owner, editor := f"/servers/{server.pk}/rewards/", locale="en-US")
    expect(page.get_by_role("button", name="Add card").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    assert len(page.evaluate(FILES_FROM_THE_NETWORK)) > 10
    page.goto(editor)
    assert page.evaluate(FILES_FROM_THE_NETWORK) == []

    page.context.add_cookies([{"name": "django_language", "value": "fr", "url": page.url}])
    page.goto(editor)
    expect(page.get_by_role("button", name="Ajouter une carte").first).to_be_visible()


def test_the_version_follows_the_files_content_alone(tmp_path):
    def version(folder, text):
        (tmp_path / folder).mkdir()
        (file := tmp_path / folder / "pages.js").write_text(text)
        return files_version([file])

    assert version("here", "one") == version("elsewhere", "one") != version("later", "two")


def test_translations_are_in_the_language_of_their_address(api):
    address = re.search(r'"(/translations.js.*?)"', api.get("/me/", headers={"Accept-Language": "fr"}).text)[1]
    script = api.get(address.replace("&amp;", "&"), headers={"Accept-Language": "pt-BR"})
    assert ("Ajouter une carte" in script.text, "immutable" in script["Cache-Control"]) == (True, True)


@pytest.mark.parametrize("query", ["", "language=fr&version=earlier", "language=../xx&version={version}"])
def test_translations_are_not_kept_under_any_other_address(api, settings, query):
    script = api.get(f"/translations.js?{query.format(version=settings.STATIC_VERSION)}")
    assert (script.status_code, script.get("Cache-Control")) == (200, None)
