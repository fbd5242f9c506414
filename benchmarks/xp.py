"""XP over the gateway: `tomori serve` on SQLite, 5,000 members, and every message earning 1 XP.

Bursts go in turn to Tomori and to a nextcord client that does nothing. Tomori's clock stops when the last award can be
read from the database. Exits with 1 if an award is lost. A number after the command spreads the members over that many
servers.
"""

import math
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil

from tests.support.crowd import Crowd
from tests.support.processes import Installation, call
from tests.support.waiting import until

MEMBERS = 5000
BURST, ROUNDS = 20_000, 5
GENTLE, PER_SECOND, LEVEL_UP_EVERY = 1000, 50, 5
# On MEE6's curve, level 25 takes 42,000 XP. Members start with 40,000, and no burst takes them to a new level.
START_XP, REWARD_LEVEL, REWARD_XP = 40_000, 25, 42_000
REWARD = {
    "kind": "reward",
    "cards": [
        {"id": "c1", "type": "level_reached", "fields": {"level": REWARD_LEVEL}},
        {"id": "c2", "type": "give_role", "fields": {"role": "Veteran"}},
    ],
    "links": [{"from": "c1", "to": "c2"}],
}


class Tomori:
    def __init__(self, installation, crowd, **settings):
        self.installation, self.crowd = installation, crowd
        installation.env |= crowd.env
        servers = [word for guild in crowd.guilds for word in ("--server", guild["id"])]
        token = installation.run("bootstrap", "--user", "owner", "--team", "lantern", *servers).stdout.splitlines()[-1]
        self.process = installation.serve()
        self.database = sqlite3.connect(installation.folder / "data" / "tomori.sqlite3", timeout=30)
        everyone = sum(len(guild["members"]) for guild in crowd.guilds)
        until(lambda: self.one("SELECT count(*) FROM servers_servermember") >= everyone, 240)
        settings |= {"enabled": True, "xp_min": 1, "xp_max": 1, "cooldown_seconds": 0}
        for guild in crowd.guilds:
            api = f"{self.process.url}/api/v1/servers/{guild['id']}"
            assert call("PATCH", f"{api}/levels/", settings, token)[0] == 200
            assert call("PUT", f"{api}/reward-graph/", {"version": 0, "graph": REWARD}, token)[0] == 200
        self.bring(crowd.ids, START_XP)

    def bring(self, ids, xp):
        rows = [(self.crowd.guild_of[each]["id"], each, xp) for each in ids]
        with self.database:
            self.database.executemany("REPLACE INTO levels_memberxp (server_id, account_id, xp) VALUES (?, ?, ?)", rows)

    def one(self, query):
        return self.database.execute(query).fetchone()[0]

    def total(self):
        return self.one("SELECT sum(xp) FROM levels_memberxp")

    def wait_for(self, total):
        deadline = time.monotonic() + 30
        while self.total() < total and time.monotonic() < deadline:
            time.sleep(0.01)
        return total - self.total()


def timed(process, send, wait):
    """Seconds by the clock, and of the process's CPU."""
    watched = psutil.Process(process.pid)
    cpu, start = sum(watched.cpu_times()[:2]), time.perf_counter()
    send()
    wait()
    return time.perf_counter() - start, sum(watched.cpu_times()[:2]) - cpu


def burst(crowd, size):
    frames = crowd.frames([*crowd.chatter(size - 1), crowd.message(crowd.ids[0], "the last")])
    return lambda: crowd.send(frames)


def compare_rates(tomori, idle, idle_crowd, size):
    ours, theirs, expected = [], [], tomori.total()
    for _ in range(ROUNDS):
        theirs.append(timed(idle, burst(idle_crowd, size), idle.stdout.readline))
        expected += size
        ours.append(timed(tomori.process, burst(tomori.crowd, size), lambda total=expected: tomori.wait_for(total)))
    print(f"Bursts of {size:,} messages, median of {ROUNDS}:")
    for name, runs in (("nextcord, doing nothing", theirs), ("Tomori, to the database", ours)):
        rate, cpu = size / median(run[0] for run in runs), median(run[1] for run in runs) / size * 1000
        print(f"  {name}: {rate:,.0f} messages/s, {cpu:.3f} CPU s per 1,000")
    ratios = sorted(their[0] / our[0] for their, our in zip(theirs, ours, strict=True))
    print(f"  ratio: {median(ratios):.2f} (from {ratios[0]:.2f} to {ratios[-1]:.2f}; the goal is at least 0.85)")
    return expected - tomori.total()


def talk_gently(crowd, authors):
    """Returns when each author's last message was sent."""
    sent, start = {}, time.perf_counter()
    for number, author in enumerate(authors):
        frames = crowd.frames([crowd.message(author)])
        time.sleep(max(0, start + number / PER_SECOND - time.perf_counter()))
        sent[author] = time.perf_counter()
        crowd.send(frames)
    return sent


def compare_cpu(tomori, idle, idle_crowd):
    def cpu_of(process, crowd):
        return timed(process, lambda: talk_gently(crowd, crowd.ids[-GENTLE:]), lambda: time.sleep(0.1))[1]

    expected = tomori.total() + GENTLE
    theirs, ours = cpu_of(idle, idle_crowd), cpu_of(tomori.process, tomori.crowd)
    print(f"CPU for each of {GENTLE:,} earning messages at {PER_SECOND} a second, background work included:")
    print(f"  nextcord {theirs / GENTLE * 1000:.2f} ms, Tomori {ours / GENTLE * 1000:.2f} ms")
    print(f"  ratio: {ours / theirs:.1f} (the goal is at most 5)")
    return tomori.wait_for(expected)


def level_ups_then_kill(tomori):
    crowd, authors = tomori.crowd, tomori.crowd.ids[:GENTLE]
    rising = authors[::LEVEL_UP_EVERY]
    tomori.bring(rising, REWARD_XP - 1)
    expected = tomori.total() + GENTLE
    sent = {}
    _seconds, cpu = timed(tomori.process, lambda: sent.update(talk_gently(crowd, authors)), lambda: time.sleep(1))
    resident, peak = memory_of(tomori.process)
    tomori.process.kill()
    tomori.process.wait()
    # A request that was still in the outbox at the kill counts as endlessly late.
    delays = sorted((crowd.role_requests.get(each, math.inf) - sent[each]) * 1000 for each in rising)
    print(f"Level-up to role request at {PER_SECOND} messages/s, {len(delays)} level-ups:")
    print(f"  median {median(delays):.1f} ms (the goal is at most 15), 99th percentile {delays[-2]:.1f}")
    print(f"  {cpu / GENTLE * 1000:.1f} CPU s per 1,000 messages")
    print(f"Resident: {resident:.0f} MB at the end, {peak:.0f} MB at the peak (the goal is at most 200)")
    return expected - tomori.total()


def memory_of(process):
    status = dict(line.split(":") for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return [int(status[name].split()[0]) * 1024 / 10**6 for name in ("VmRSS", "VmHWM")]


def import_in_a_burst(tomori):
    """Messages keep coming for as long as the import runs."""
    crowd, expected = tomori.crowd, tomori.total() + 10 * MEMBERS
    (file := tomori.installation.folder / "more.txt").write_text("\n".join(f"{each} - 10" for each in crowd.ids))
    importing = tomori.installation.start("tomori", "levels", "import", crowd.guild["id"], file, "--add")
    while importing.poll() is None:
        crowd.send(crowd.frames(crowd.chatter(50)))
        expected += 50
        time.sleep(0.02)
    return tomori.wait_for(expected)


def replay(tomori):
    crowd, messages = tomori.crowd, tomori.crowd.chatter(2000)
    expected = tomori.total() + len(messages)
    crowd.send(crowd.frames(messages * 2))
    tomori.wait_for(expected)
    time.sleep(1)
    return tomori.total() - expected


def main():
    with ExitStack() as stack:
        installation = Installation(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        servers = int(sys.argv[1]) if sys.argv[1:] else 1
        crowd, idle_crowd = (stack.enter_context(Crowd(MEMBERS, servers)) for _ in range(2))
        stack.callback(lambda: [process.kill() for process in installation.processes])
        tomori = Tomori(installation, crowd)
        yardstick = [sys.executable, "-W", "ignore", Path(__file__).with_name("idle_client.py")]
        idle = subprocess.Popen(yardstick, env=installation.env | idle_crowd.env, stdout=subprocess.PIPE)
        stack.callback(idle.kill)
        assert idle.stdout.readline() == b"ready\n"
        print(f"Resident before any message: {memory_of(tomori.process)[0]:.0f} MB")
        faults = {
            "lost in bursts": sum(compare_rates(tomori, idle, idle_crowd, size) for size in (BURST // 10, BURST)),
            "lost at a steady rate": compare_cpu(tomori, idle, idle_crowd),
            "lost to an import": import_in_a_burst(tomori),
            "paid twice in a replay": replay(tomori),
            "lost to kill -9, 1 s after the last message": level_ups_then_kill(tomori),
        }
    for name, count in faults.items():
        print(f"Awards {name}: {count}")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
