"""The page on which a host manages their own and their members' memories."""

import pytest

from memory.models import Memory, Profile
from tests.support.people import Client
from tomori.accounts import linking
from tomori.accounts.models import HostAccount

PAGE = "/me/memories/"


def signed_in(chat, person):
    client, link = Client(), chat.command(person, "dashboard")["content"].rpartition("<")[2].removesuffix(">")
    assert client.use_link(link).status_code == 302
    return client


@pytest.fixture
def wren(plural):
    plural.proxy("Mirri")
    return signed_in(plural, "Wren")


@pytest.fixture
def mirris(plural, wren):
    return f"{PAGE}?identity={plural.member('Mirri')['uuid']}"


def test_a_host_sets_a_members_profile_adds_a_memory_for_one_channel_and_chat_follows(plural, wren, mirris, server):
    assert wren.submit(mirris, form="profile", nickname="Mimi", pronouns="fae/faer").status_code == 302
    in_levels = f"channel {server.pk} {plural.channel('levels')}"
    assert wren.submit(mirris, form="new", **{"new-text": "Knits <b>socks", "new-reach": in_levels}).status_code == 302
    assert "Knits &lt;b&gt;socks" in wren.get(mirris).text
    assert "socks" not in wren.get(PAGE).text
    plural.proxy("Mirri")
    assert (plural.known()["speaker"]["nickname"], "socks" in plural.model.prompt()) == ("Mimi", False)
    plural.proxy("Mirri", channel="levels")
    assert "socks" in plural.model.prompt()


def test_a_memory_is_corrected_narrowed_and_forgotten(plural, wren, mirris):
    page = f"{PAGE}{Memory.objects.get().pk}/"
    assert "at most 500" in wren.submit(page, text="x" * 501, reach="anywhere 0 0").text
    wren.submit(page, text="Likes black tea", reach="anywhere 0 0")
    assert Memory.objects.values_list("extent", flat=True).get() == "anywhere"
    wren.submit(mirris, form="reach", **{"all-reach": "dms 0 0"})
    plural.proxy("Mirri")
    assert (plural.memories("Mirri"), "black tea" in plural.model.prompt()) == (["Likes black tea"], False)
    wren.submit(page, forget="")
    assert plural.memories("Mirri") == []


def test_only_channels_that_the_host_can_read_are_offered(plural, wren, server):
    plural.add_private_channel("war-room", "Fox")
    plural.hear()
    assert ("#general" in wren.get(PAGE).text, "war-room" in wren.get(PAGE).text) == (True, False)
    reach = f"channel {server.pk} {plural.channel('war-room')}"
    assert "errorlist" in wren.submit(PAGE, form="new", **{"new-text": "Spy", "new-reach": reach}).text


def test_nobody_else_reads_or_changes_them(plural, wren, mirris, staff, owner):
    page, wrens_user = f"{PAGE}{Memory.objects.get().pk}/", HostAccount.objects.get(pk=plural.id_of("Wren")).user
    # The last is someone who has set Wren's password.
    for client in (signed_in(plural, "Fox"), Client(staff), Client(owner), Client(wrens_user)):
        assert [path for path in (PAGE, mirris, page) if "green tea" in client.get(path).text] == []
        assert client.submit(page, forget="").status_code in (403, 404)
        assert client.submit(mirris, form="profile", nickname="Mine").status_code in (403, 404)
    assert "green tea" in wren.get(page).text
    assert not Profile.objects.exclude(nickname="").exists()


@pytest.mark.parametrize("change", ["time passes", "unlinked here", "unlinked in PluralKit"])
def test_the_page_closes_when_the_proof_no_longer_holds(plural, wren, mirris, monkeypatch, change):
    if change == "time passes":
        monkeypatch.setattr(linking, "PROOF_SECONDS", -1)
    elif change == "unlinked here":
        wren.submit("/me/unlink-discord/")
    else:
        plural.system["accounts"] = [str(plural.id_of("Fox"))]
    assert "green tea" not in wren.get(mirris).text


def test_partial_privacy_adds_and_corrects_nothing_but_forgets(plural, wren, mirris):
    plural.command("Wren", "personal privacy", level="partial")
    page = f"{PAGE}{Memory.objects.get().pk}/"
    assert "keeps no memories" in wren.submit(mirris, form="new", **{"new-text": "New", "new-reach": "dms 0 0"}).text
    assert "keeps no memories" in wren.submit(page, text="Changed", reach="dms 0 0").text
    wren.submit(page, forget="")
    assert not Memory.objects.exists()
