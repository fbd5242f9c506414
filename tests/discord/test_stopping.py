"""A bot that is asked to stop loses nothing, and leaves nothing in doubt."""

import asyncio
import threading

from tests.support.waiting import until
from tomori.discord import outbox
from tomori.discord.messages import message_body
from tomori.discord.models import OutboxItem


def post(server, discord, count):
    for number in range(count):
        outbox.send_message(f"post:{number}", server, int(discord.channel("general")), message_body(str(number)))


def test_it_goes_offline_at_once_and_leaves_no_thread(start_bot, sandbox, server):
    before = set(threading.enumerate())
    start_bot().stop()
    until(lambda: not sandbox.gateway.sessions)
    # That one serves the whole process.
    until(lambda: {thread.name for thread in set(threading.enumerate()) - before} <= {"announcer"})


def test_the_request_under_way_is_finished(bot, discord, server):
    async def slow(request):
        until_stopping = bot.stopping.is_set
        while request.method == "POST" and not until_stopping():
            await asyncio.sleep(0.02)
        await asyncio.sleep(0.2)

    discord.wiretap.interceptors.append(slow)
    post(server, discord, 2)
    until(lambda: discord.wiretap.sent("POST", "/messages"))
    bot.stop()
    assert list(OutboxItem.objects.order_by("pk").values_list("state", flat=True)) == ["sent", "pending"]


def test_a_message_that_waits_for_a_rate_limit_is_sent_however_much_later(bot, start_bot, discord, server):
    discord.sandbox.limits.time_scale = 2
    post(server, discord, 6)
    until(lambda: OutboxItem.objects.filter(key="post:5", attempts=1).exists())
    bot.stop()
    waiting = OutboxItem.objects.get(key="post:5")
    # With the time of a first try, a start that is minutes later would give it up as perhaps posted.
    assert (waiting.state, waiting.first_tried_at) == ("pending", None)
    discord.sandbox.limits.windows.clear()
    start_bot()
    discord.settle()
    assert [message["content"] for message in discord.bot_messages()] == list("012345")


def test_events_that_had_arrived_are_handled(bot, discord, levels):
    holding, release = threading.Event(), threading.Event()
    bot.inbox.after_these(lambda: (holding.set(), release.wait(20)))
    assert holding.wait(20)
    discord.say("Fox")
    until(lambda: bot.inbox.waiting)
    threading.Thread(target=lambda: (bot.inbox.stopping.wait(20), release.set())).start()
    bot.stop()
    assert levels.xp("Fox") == 10
