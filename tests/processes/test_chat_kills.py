"""Chat with the bot and the workers in processes of their own, each of which is killed in turn."""

from tests.support.chat import BOT, Chat
from tests.support.endpoint import calls, says
from tests.support.waiting import until


def test_a_proxied_line_is_answered_and_remembered_once_whichever_process_is_killed(scaled):
    discord, model = scaled.discord, scaled.model
    chat = Chat(discord.sandbox, discord.guild, discord.wiretap, model)
    chat.pluralkit.automatic = False
    chat.opt_in()
    original = chat.say("Wren", f"k: {BOT} I collect fossils")
    repost = chat.repost(original, "Kestrel", saved=False)

    until(lambda: chat.pluralkit.lookups)
    scaled.workers["waits"].kill()
    chat.pluralkit.save(original, repost, chat.member("Kestrel"))
    chat.delete(original)
    model.will(calls("remember", text="Collects fossils"))
    model.will_hold(says("From the killed worker"))
    scaled.start_worker("waits")

    until(lambda: len(model.requests) == 2, 60)
    scaled.workers["models"].kill()
    scaled.bot.kill()
    model.will(calls("remember", text="Collects fossils"), says("How lovely."))
    scaled.start_worker("models")

    until(lambda: len(model.requests) == 4, 60)
    scaled.start_bot()
    [reply] = until(chat.replies, 60)
    assert reply["content"].startswith("How lovely.")
    assert reply["message_reference"]["message_id"] == repost["id"]
    assert chat.command("Wren", "personal memories", identity="Kestrel")["content"].count("Collects fossils") == 1


def test_processes_share_one_pluralkit_rate_limit(installation, redis_server, sandbox):
    installation.env |= {"REDIS_URL": redis_server.url, "PLURALKIT_API_URL": sandbox.pluralkit_url}
    spend = (
        "from limits import RateLimitItemPerHour; from proxy import pluralkit\n"
        "pluralkit.RATE = RateLimitItemPerHour(2); pluralkit.reserve_request(); pluralkit.reserve_request()"
    )
    first, second = (installation.run("shell", "--no-imports", "-c", spend) for _ in range(2))
    assert first.returncode == 0, first.stderr
    assert "Over the rate limit" in second.stderr
