"""PostgreSQL, Redis, two web processes, two workers and the bot. Starting them is slow, so a test tells a story."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
from playwright.sync_api import expect

from tests.support.deployment import events, open_socket
from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN_OPERATIONS, graph
from tests.support.processes import call, free_port
from tests.support.waiting import until

FIFTY_TEAMMATES = """
from tomori.teams.models import Membership, Team, User
from tomori.teams.tokens import create_token
users = [User.objects.create_user(f"teammate{number}") for number in range(50)]
Membership.objects.bulk_create(Membership(team=Team.objects.get(), user=user) for user in users)
print(*(create_token(user, name="test") for user in users))
"""


def test_of_fifty_teammates_one_gets_a_run_whose_proposal_then_rewards_in_discord(scaled):
    tokens, conversation = scaled.python(FIFTY_TEAMMATES).split(), scaled.new_conversation()
    conversations = [conversation, scaled.new_conversation()]
    socket = open_socket(scaled.webs[1].url, scaled.session_cookie("owner"))
    answer, together = scaled.model.will_hold(proposes(VETERAN_OPERATIONS)), threading.Barrier(50)

    def send(number):
        together.wait()
        return scaled.send(conversations[number // 25], token=tokens[number], web=number % 2)

    with ThreadPoolExecutor(50) as threads:
        statuses = list(threads.map(send, range(50)))
    assert sorted(statuses) == [202] + [409] * 49
    answer.set()
    conversation = conversations[statuses.index(202) // 25]
    heard = (event for event in events(socket) if event["topic"] == "conversation")
    assert any(scaled.api("GET", conversation, web=1)["busy"] is None for _ in heard)
    assert len(scaled.model.requests) == 1

    _, reply = scaled.finished(conversation)
    scaled.api("POST", f"proposals/{reply['proposal']['id']}/apply/", {"graph": graph(), "version": 0}, web=1)
    scaled.pay_per_message(50_000)
    scaled.discord.say("Wren")
    scaled.discord.say("Fox")
    until(lambda: scaled.discord.has_role("Fox", "Veteran"))
    assert not scaled.discord.has_role("Wren", "Veteran")

    doctor = scaled.installation.run("doctor")
    assert "OK     Queue: Redis answers, and every queue has a worker" in doctor.stdout
    processes = [*scaled.webs, *scaled.workers.values(), scaled.bot]
    for process in processes:
        process.send_signal(signal.SIGTERM)
    assert [process.wait(40) for process in processes] == [0] * 5
    assert not [process.output() for process in processes if "Traceback" in process.output()]


def test_a_killed_worker_frees_the_team_and_a_frozen_one_can_write_nothing(scaled):
    conversation, other = scaled.new_conversation(), scaled.new_conversation()
    scaled.model.will_hold(proposes(VETERAN_OPERATIONS))
    assert scaled.send(conversation, "Kept?") == 202
    until(lambda: scaled.model.requests, 60)
    scaled.workers["models"].kill()
    scaled.start_worker("models")
    question, report = scaled.finished(conversation, seconds=30)
    assert question["text"] == "Kept?"
    assert "The worker stopped" in report["text"]

    late_answer, frozen = scaled.model.will_hold(proposes(VETERAN_OPERATIONS, "Too late")), scaled.workers["models"]
    assert scaled.send(other) == 202
    until(lambda: len(scaled.model.requests) == 2, 60)
    # A process frozen inside a transaction would keep its locks, which is a different fault.
    until(lambda: freeze_outside_a_transaction(frozen, scaled))
    late_answer.set()
    given_up = scaled.finished(other, seconds=30)
    frozen.send_signal(signal.SIGCONT)
    frozen.send_signal(signal.SIGTERM)
    assert frozen.wait(40) == 0
    assert scaled.finished(other) == given_up
    assert [message["proposal"] for message in given_up] == [None, None]


def freeze_outside_a_transaction(process, scaled):
    process.send_signal(signal.SIGSTOP)
    if scaled.database.count("pg_stat_activity WHERE state = 'idle in transaction'"):
        process.send_signal(signal.SIGCONT)
        return False
    return True


def test_a_killed_bot_delivers_each_pending_effect_once(scaled):
    discord, texts = scaled.discord, ["one", "two", "three"]
    posts = [("send_message", {"channel": "#levels", "text": text}) for text in texts]
    scaled.save(graph(("level_reached", {"level": 1}), *posts, ("give_role", {"role": "Veteran"})))
    scaled.pay_per_message(100)
    discord.wiretap.refuse("PUT", "/roles/", 503)
    # The first message reaches Discord, and the bot dies before it hears so.
    discord.world.watchers.append(killer := lambda name, payload: payload.get("content") == "one" and scaled.bot.kill())
    discord.say("Fox")
    scaled.bot.wait(30)
    discord.world.watchers.remove(killer)
    discord.wiretap.interceptors.clear()

    scaled.start_bot()
    until(lambda: discord.has_role("Fox", "Veteran") and len(discord.bot_messages("levels")) >= 3, 60)
    assert [message["content"] for message in discord.bot_messages("levels")] == texts
    assert [request.body["content"] for request in discord.wiretap.sent("POST", "/messages")] == ["one", *texts]


def test_everything_recovers_from_a_restart_of_redis_and_then_of_postgresql(scaled, postgres, redis_server, new_page):
    discord, conversation, site = scaled.discord, scaled.new_conversation(), scaled.webs[1].url
    scaled.save(graph(("level_reached", {"level": 1}), ("give_role", {"role": "Regular"})))
    scaled.pay_per_message(100)
    page = new_page(site)
    page.context.add_cookies([{"name": "sessionid", "value": scaled.session_cookie("owner"), "url": site}])
    page.goto(f"/servers/{scaled.server_id}/rewards/")
    page.get_by_role("button", name="Assistant", exact=True).click()
    expect(page.get_by_label("Message to the assistant")).to_be_enabled()

    redis_server.stop()
    assert [call("GET", f"{site}/{route}")[0] for route in ("livez", "readyz")] == [200, 503]
    scaled.model.will(proposes(message="Asked while Redis was down."))
    assert scaled.send(conversation) == 202
    discord.say("Fox")
    until(lambda: discord.has_role("Fox", "Regular"), 30)
    redis_server.start()
    expect(page.get_by_text("Asked while Redis was down.")).to_be_visible(timeout=60_000)

    answer = scaled.model.will_hold(proposes(message="Held."))
    assert scaled.send(conversation, "Asked before PostgreSQL went down.") == 202
    until(lambda: len(scaled.model.requests) == 2)
    postgres.stop()
    discord.say("Wren")
    answer.set()
    assert call("GET", f"{site}/readyz")[0] == 503
    postgres.start()
    back_at = time.monotonic()
    until(lambda: discord.has_role("Wren", "Regular"), 40)
    *_, question, _outcome = scaled.finished(conversation, seconds=40 - (time.monotonic() - back_at))
    assert question["text"] == "Asked before PostgreSQL went down."
    scaled.model.will(proposes(message="Back again."))
    assert scaled.send(conversation) == 202
    expect(page.get_by_text("Back again.")).to_be_visible()


def test_each_timer_ends_once_although_the_bot_and_two_workers_all_look_for_it(scaled):
    discord, everyone = scaled.discord, ["Fox", "Wren", "Moth", "Heron"]
    cards = [("give_role", {"role": "Veteran", "duration": "1h"}), ("wait", {"duration": "1h"})]
    post = ("send_message", {"channel": "#levels", "text": "{name}"})
    scaled.save(graph(("message_matches", {"text": "gg"}), *cards, ("grant_xp", {"amount": 5}), post))
    for person in everyone:
        discord.say(person, "gg")
    until(lambda: all(discord.has_role(person, "Veteran") for person in everyone), 60)

    with psycopg.connect(scaled.database.url) as database:
        database.execute("UPDATE graphs_waiting SET due_at = now(); UPDATE graphs_timedrole SET until = now()")
    until(lambda: len(discord.bot_messages("levels")) >= 4 and len(discord.wiretap.sent("DELETE", "/roles/")) >= 4, 60)
    until(lambda: not scaled.database.count("bot_effect WHERE settled_at IS NULL"))
    assert sorted(message["content"] for message in discord.bot_messages("levels")) == sorted(everyone)
    assert (len(discord.wiretap.sent("DELETE", "/roles/")), scaled.database.count("levels_memberxp WHERE xp = 5")) == (
        4,
        4,
    )

    # With the bot stopped, a worker ends the wait, and the message goes out once the bot is back.
    discord.say("Otter", "gg")
    until(lambda: discord.has_role("Otter", "Veteran"))
    scaled.bot.send_signal(signal.SIGTERM)
    assert scaled.bot.wait(40) == 0
    until(lambda: not discord.sandbox.gateway.sessions)
    with psycopg.connect(scaled.database.url) as database:
        database.execute("UPDATE graphs_waiting SET due_at = now()")
    until(lambda: not scaled.database.count("graphs_waiting"), 60)
    scaled.start_bot()
    until(lambda: len(discord.bot_messages("levels")) == 5, 60)
    assert not [each.output() for each in (scaled.bot, *scaled.workers.values()) if "Traceback" in each.output()]


def test_a_separate_bot_follows_the_token_that_is_pasted_into_a_web_process(
    postgres, redis_server, deployment, new_page
):
    installation, discord = deployment.installation, deployment.discord
    del installation.env["DISCORD_TOKEN"]
    installation.env |= {"DATABASE_URL": postgres.new_database(migrated=True).url, "REDIS_URL": redis_server.url}
    deployment.token = installation.bootstrap(server=deployment.server_id)
    deployment.python("from tomori.teams.models import User; User.objects.update(is_superuser=True)")
    deployment.start_bot()
    port = free_port()
    deployment.webs = [web := installation.when_ready(installation.start("tomori", "web", "--port", port), port)]
    until(lambda: "Waiting for a bot token" in deployment.bot.output())
    page = new_page(web.url)
    page.context.add_cookies([{"name": "sessionid", "value": deployment.session_cookie("owner"), "url": web.url}])
    page.goto("/teams/lantern/discord/")
    page.get_by_label("Bot token").fill(discord.world.token)
    page.get_by_role("button", name="Check and save").click()
    until(lambda: deployment.api("GET", f"servers/{deployment.server_id}/")["roles"])
    until(lambda: discord.world.state["commands"])
    assert "/discord/link/" in discord.command("Otter", "dashboard")["content"]
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove the token").click()
    until(lambda: "the bot disconnects" in deployment.bot.output())
    assert discord.world.token not in deployment.bot.output() + web.output()
