"""What depends on time and on threads, with the real bot and Celery workers."""

import asyncio
import threading
import time

import pytest
from aiohttp import web

from memory.chat import jobs
from memory.chat.admission import MAX_INTERRUPTIONS
from memory.chat.models import Turn
from proxy import lookups
from proxy.models import Hold, Lookup, SystemMember
from tests.support.chat import BOT
from tests.support.endpoint import calls, says
from tests.support.waiting import until
from tomori.llm.models import Usage
from tomori.sandbox import messages
from tomori.sandbox.pluralkit import LOOKUPS_PER_SECOND


@pytest.fixture
def plural(live, settings):
    settings.MESSAGE_PROXY_WAIT_MS = 1500
    live.opt_in()
    return live


def reposts(chat):
    return [
        each["id"]
        for each in messages.history(chat.world, chat.channel("general"))
        if each["type"] == 0 and "webhook_id" in each
    ]


def test_a_proxied_message_is_answered_once_on_the_repost_with_typing_shown(plural):
    original = plural.say("Wren", f"{BOT} m: hello")
    until(plural.replies)
    until(lambda: original not in messages.history(plural.world, original["channel_id"]))
    plural.settle()
    assert [reply["message_reference"]["message_id"] for reply in plural.replies()] == reposts(plural)
    assert plural.lines() == [("Mirri", "@Tomori hello")]
    assert plural.wiretap.sent("POST", "/typing")


def test_a_plain_message_waits_only_if_its_account_opted_in(plural):
    asked = time.monotonic()
    waiting, prompt = plural.say("Wren", f"{BOT} first"), plural.say("Fox", f"{BOT} second")
    until(lambda: waiting["id"] in plural.answered())
    assert time.monotonic() - asked >= 1.5
    assert plural.answered() == [prompt["id"], waiting["id"]]
    assert plural.pluralkit.lookups == []


def test_an_early_404_is_tried_again(plural):
    plural.pluralkit.automatic = False
    original = plural.say("Wren", f"m: {BOT} hello")
    repost = plural.repost(original, "Mirri", saved=False)
    until(lambda: len(plural.pluralkit.lookups) >= 2)
    plural.pluralkit.save(original, repost, plural.member("Mirri"))
    assert until(plural.answered) == [repost["id"]]


def test_a_further_message_interrupts_and_the_interrupted_turn_writes_nothing(plural):
    plural.model.will(calls("remember", text="Lives in Oslo"))
    plural.model.will_hold(says("Too late"))
    plural.say("Wren", f"k: {BOT} I live in Oslo")
    until(lambda: len(plural.model.requests) == 2)
    plural.say("Wren", "k: no wait, Bergen")
    assert until(plural.answered) == reposts(plural)[1:]
    plural.settle()
    assert [reply["content"] for reply in plural.replies()] == ["Hello!"]
    assert plural.memories("Kestrel") == []


def test_other_members_wait_their_turn_in_order_while_other_channels_carry_on(plural):
    gate = plural.model.will_hold(says("For Mirri"))
    plural.say("Wren", f"m: {BOT} one")
    until(lambda: plural.model.requests)
    plural.say("Wren", f"r: {BOT} two")
    until(lambda: Turn.objects.count() == 2)
    third = plural.say("Fox", f"{BOT} three")
    plural.say("Heron", f"{BOT} elsewhere", "levels")
    until(lambda: plural.answered("levels"))
    assert len(plural.model.requests) == 2
    gate.set()
    until(lambda: len(plural.answered()) == 3)
    assert plural.answered() == [*reposts(plural), third["id"]]
    assert "For Mirri" in plural.model.prompt(2)


def test_past_the_cap_the_turn_finishes_and_the_newest_message_goes_next(live):
    said = []
    for count in range(1, MAX_INTERRUPTIONS + 2):
        gate = live.model.will_hold(says("Answer"))
        said.append(live.say("Fox", f"{BOT} try {count}"))
        until(lambda count=count: len(live.model.requests) == count)
    other, _, newest = live.say("Heron", f"{BOT} me too"), live.say("Fox", "more"), live.say("Fox", "newest")
    until(Turn.objects.filter(message_id=newest["id"]).exists)
    gate.set()
    until(lambda: len(live.answered()) == 3)
    assert live.answered() == [said[-1]["id"], newest["id"], other["id"]]


def test_a_cross_during_the_generation_drops_the_answer(plural):
    plural.model.will_hold(says("Too late"))
    plural.say("Wren", f"m: {BOT} oops")
    until(lambda: plural.model.requests)
    with plural.world.lock:
        plural.pluralkit.delete_by_reaction(reposts(plural)[0], str(plural.id_of("Wren")))
    plural.settle()
    assert Turn.objects.get().state == "dropped"
    assert plural.replies() == []


def test_a_hanging_pluralkit_ends_on_budget_and_slows_nobody_else(plural, monkeypatch):
    monkeypatch.setattr(lookups, "BUDGET", lookups.BUDGET / 10)
    asked, over = threading.Event(), threading.Event()

    async def hang():
        asked.set()
        await asyncio.to_thread(over.wait, 30)
        return web.Response(status=502)

    plural.wiretap.pluralkit_fault = hang
    plural.opt_in("Heron")
    plural.say("Wren", f"m: {BOT} anybody there")
    assert asked.wait(20)
    others = [plural.say("Fox", f"{BOT} hello"), plural.say("Heron", f"{BOT} unproxied")]
    until(lambda: len(plural.answered()) == 2)
    assert Lookup.objects.exists()
    until(lambda: not Lookup.objects.exists())
    over.set()
    assert plural.answered() == [message["id"] for message in others]
    assert not SystemMember.objects.exists()


def test_a_burst_stays_inside_pluralkits_rate_limit(plural):
    plural.pluralkit.automatic = False
    began = time.monotonic()
    for index in range(21):
        plural.repost(plural.say("Wren", f"m: line {index}"), "Mirri")
    until(lambda: Hold.objects.filter(state="proxied").count() == 21)
    # A busy machine can bunch requests that left apart, but cannot make one arrive early.
    assert all(at - began >= index // LOOKUPS_PER_SECOND for index, (at, _) in enumerate(plural.pluralkit.lookups))
    assert {headers["User-Agent"][:7] for _, headers in plural.wiretap.pluralkit_requests} == {"Tomori/"}


def test_a_turn_whose_worker_seems_dead_is_run_again_and_answered_once(live):
    gate = live.model.will_hold(says("From the lost worker"))
    asked = live.say("Fox", f"{BOT} hello")
    until(lambda: live.model.requests)
    Turn.objects.update(lease_until="2020-01-01T00:00Z", queued_at=Turn.objects.get().queued_at - jobs.WAKE_AGAIN_AFTER)
    jobs.recover_turns()
    until(live.answered)
    gate.set()
    live.settle()
    assert live.answered() == [asked["id"]]
    assert [reply["content"] for reply in live.replies()] == ["Hello!"]


def test_the_sandbox_obeys_edit_reproxy_and_autoproxy(plural):
    plural.say("Wren", f"m: {BOT} I like teh sea")
    until(plural.answered)
    plural.say("Wren", f"pk;e {BOT} I like the sea")
    until(lambda: "the sea" in messages.find(plural.world, plural.channel("general"), reposts(plural)[0])["content"])
    first = reposts(plural)
    plural.say("Wren", "pk;rp Rowan")
    until(lambda: reposts(plural) != first)
    plural.say("Wren", "pk;ap Kestrel")
    until(lambda: plural.system["autoproxy"])
    plural.settle()
    plural.say("Wren", f"{BOT} no tags here")
    until(lambda: len(plural.answered()) == 2)
    plural.settle()
    said = [(name, text.partition(" ")[2]) for name, text in plural.lines()]
    assert said == [("Rowan", "I like the sea"), ("Kestrel", "no tags here")]
    assert len(plural.model.requests) == 2


def test_an_answer_that_discord_refuses_is_explained_in_the_dashboard(live, api, server):
    live.say("Otter", f"{BOT} hello", "rules")
    live.settle()
    assert "Discord refused the answer (Missing Permissions)" in api.get(f"/servers/{server.pk}/chat/").text


def test_erasing_in_the_middle_of_an_answer_leaves_nothing_behind(plural):
    plural.model.will(calls("remember", text="Collects fossils"))
    plural.model.will_hold(says("Too late"))
    plural.say("Wren", f"k: {BOT} I collect fossils")
    until(lambda: len(plural.model.requests) == 2)
    plural.command("Wren", "personal erase", confirm=True)
    plural.settle()
    assert (plural.replies(), plural.memories("Kestrel")) == ([], [])
    assert list(Usage.objects.values_list("account_id", flat=True)) == [None, None]


def test_the_sandboxs_pluralkit_passes_nine_lookups_at_once_and_then_ten_a_second(plural):
    wait = plural.pluralkit.rate_limit_wait
    assert [wait(1024) for _ in range(9)] == [None] * 9
    assert [wait(1024.01), wait(1024.01)] == [0, pytest.approx(0.09)]
    assert [wait(1024.21 + tenths / 10) for tenths in range(30)] == [None] * 30
