"""Every award reaches the database once, whatever else is going on."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.db.models import Sum

from graphs.levels.transfer import applying
from tests.support.crowd import Crowd
from tests.support.graphs import graph, save
from tests.support.processes import call
from tests.support.waiting import until


def burst(discord, levels, people, count):
    for number in range(count):
        with discord.world.lock:
            discord.world.emit("MESSAGE_CREATE", levels.message(people[number % len(people)]).payload)


def test_a_burst_of_several_batches_loses_nothing_and_reaches_each_level_once(levels, api, discord):
    save(api, levels.server, graph(("level_up", {}), ("send_message", {"channel": "levels", "text": "{name} {level}"})))
    levels.configure(xp_min=1, xp_max=1)
    burst(discord, levels, ["Wren", "Fox"], 3000)
    discord.settle()
    assert (levels.xp("Wren"), levels.xp("Fox")) == (1500, 1500)
    assert [text for text in levels.posted() if "Fox" in text] == [f"Fox {level}" for level in range(1, 6)]


def test_messages_commands_and_an_import_at_once_all_count(levels, discord, monkeypatch):
    monkeypatch.setattr(applying, "ROWS_PER_STEP", 1)
    people = ["Wren", "Fox", "Moth"]

    def bring():
        levels.bring([{"id": levels.id(person), "xp": 1_000_000} for person in people], mode="add")
        connection.close()

    def give():
        for person in people * 3:
            discord.command("Otter", "xp give", member=levels.id(person), amount=1)

    with ThreadPoolExecutor() as threads:
        others, sent = [threads.submit(bring), threads.submit(give), threads.submit(give)], 0
        while not all(each.done() for each in others):
            burst(discord, levels, people, 3)
            sent += 3
            time.sleep(0.005)
    assert [each.result() for each in others] == [None] * 3
    discord.settle()
    assert levels.server.xp.aggregate(total=Sum("xp"))["total"] == 3_000_000 + 18 + 10 * sent


def test_awards_survive_a_kill_one_second_later_and_are_not_paid_again_after_it(installation):
    with Crowd(200) as crowd:
        installation.env |= crowd.env
        server_id = crowd.guild["id"]
        token = installation.bootstrap(server=server_id)

        def levels_api(method, path="", body=None):
            return call(method, f"{process.url}/api/v1/servers/{server_id}/levels/{path}", body, token)[1]

        def say_and_wait(author, *before):
            crowd.send(crowd.frames([*before, crowd.message(author)]))
            until(lambda: levels_api("GET", f"members/{author}/")["xp"])

        process, (first, second, *others) = installation.serve(), crowd.ids
        levels_api("PATCH", body={"enabled": True, "xp_min": 1, "xp_max": 1, "cooldown_seconds": 0})
        until(lambda: levels_api("GET", f"members/{others[-1]}/")["name"])
        say_and_wait(first)
        messages = crowd.chatter(300, others)
        crowd.send(crowd.frames(messages))
        time.sleep(1)
        process.kill()
        process.wait()
        exported = json.loads(installation.run("levels", "export", server_id).stdout)
        assert sum(each["xp"] for each in exported) == 301

        old_session, process = crowd.sandbox.gateway.sessions[0], installation.serve()
        until(lambda: crowd.sandbox.gateway.sessions[0] is not old_session)
        say_and_wait(second, *messages)
        assert sum(each["xp"] for each in levels_api("GET", "export/")) == 302
