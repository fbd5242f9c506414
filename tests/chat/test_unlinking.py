"""An account that has left a system has no access to its members."""

import pytest
from aiohttp import web

from proxy import tasks
from proxy.models import System
from tests.chat.test_personal import share_system
from tests.support.waiting import until


@pytest.fixture
def shared(plural):
    share_system(plural, "Heron")
    plural.proxy("Mirri")
    plural.proxy("Mirri", host="Heron")
    plural.move_on()
    return plural


def shown(chat):
    return str(chat.command("Heron", "personal memories", identity="Mirri"))


def suggested(chat):
    return str(chat.command("Heron", "personal memories", identity="Mirri", typing_in="forget", forget=""))


def exported(chat):
    return str(chat.command("Heron", "personal export"))


def sent_on_its_key(chat):
    chat.command("Heron", "personal api-key", key="herons-key")
    chat.ask("Heron", "how is Mirri?")
    return chat.model.prompt()


@pytest.mark.parametrize("read", [shown, suggested, exported, sent_on_its_key])
def test_access_is_checked_each_time_and_is_closed_while_pluralkit_cannot_say(shared, read):
    async def not_pluralkit():
        return web.Response(status=404)

    assert "green tea" in read(shared)
    shared.wiretap.pluralkit_fault = not_pluralkit
    assert "green tea" not in read(shared)
    assert System.objects.get().accounts.count() == 2
    shared.wiretap.pluralkit_fault = None
    shared.system["accounts"].pop()
    assert "green tea" not in read(shared)
    assert "green tea" in shared.command("Wren", "personal memories", identity="Mirri")["content"]


def test_an_unlinked_account_does_not_erase_the_system(shared):
    shared.system["accounts"].pop()
    shared.command("Heron", "personal erase", confirm=True)
    assert len(shared.memories("Mirri")) == 1


@pytest.mark.parametrize("is_deleted", [True, False])
def test_the_only_known_account_keeps_a_system_only_if_pluralkit_has_deleted_it(plural, is_deleted):
    plural.proxy("Mirri")
    plural.system["accounts"] = ["1"]
    if is_deleted:
        plural.world.state["systems"].clear()
    tasks.check_links(plural.id_of("Wren"))
    assert System.objects.get().accounts.exists() == is_deleted


def test_the_bot_checks_by_itself_after_it_hears_the_command(live, monkeypatch):
    monkeypatch.setattr("proxy.waits.UNLINK_CHECKS_SECONDS", [0.2, 1.5])
    live.opt_in()
    share_system(live, "Heron")
    for host in ("Wren", "Heron"):
        live.say(host, "m: hello")
    until(lambda: System.accounts.through.objects.count() == 2)
    live.say("Wren", f"pk;unlink <@{live.id_of('Heron')}>")
    until(lambda: [account.pk for account in System.objects.get().accounts.all()] == [live.id_of("Wren")])


@pytest.mark.parametrize("eraser", ["Wren", "Heron"])
def test_erasing_a_shared_system_leaves_its_members_as_private_as_they_were(shared, eraser):
    shared.command("Heron", "personal privacy", level="full")
    shared.command(eraser, "personal erase", confirm=True)
    assert (shared.memories("Mirri"), System.objects.get().name) == ([], "")
    shared.opt_in()
    assert shared.proxy("Mirri")["id"] not in shared.answered()
