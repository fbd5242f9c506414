"""What an import, /rank and a leaderboard page cost with 100,000 and 1,000,000 members, on SQLite.

The yardstick of an import is the least that the job needs: `json.load`, and one `executemany` into the same table.
"""

import json
import os
import random
import sqlite3
import tempfile
import time
from pathlib import Path
from statistics import median

import django

SIZES = (100_000, 1_000_000)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def milliseconds(work):
    return 1000 * median(seconds(work) for _ in range(7))


def bare_import(file, folder, schema):
    database = sqlite3.connect(folder / f"{file.stem}.sqlite3")
    database.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; {schema}")
    with database, file.open() as text:
        rows = ((int(each["id"]), each["xp"]) for each in json.load(text))
        database.executemany("INSERT INTO levels_memberxp (server_id, account_id, xp) VALUES (1, ?, ?)", rows)
    database.close()


def measure(size, folder):
    from django.db import connection

    from graphs.levels import slash_commands
    from graphs.levels.rank_card.commands import rank
    from graphs.levels.transfer.applying import begin_import, begin_undo, carry_on
    from graphs.levels.transfer.staging import OWN_CURVE, Choices, preview_import, stage_file
    from tomori.discord.events import CommandUsed, Member
    from tomori.servers.models import Server

    dice, server = random.Random(size), Server.objects.create(pk=size)
    members = [(dice.randrange(10**17, 10**18), 1 + int(dice.expovariate(1 / 5000))) for _ in range(size)]
    members.sort(key=lambda member: -member[1])
    (file := folder / f"{size}.json").write_text(json.dumps([{"id": str(each), "xp": xp} for each, xp in members]))

    def stage():
        with file.open("rb") as opened:
            stage_file(server, opened, file.name, by=None)

    def finish():
        steps = [seconds(lambda: carry_on(staged))]
        while staged.state in ("applying", "undoing"):
            steps.append(seconds(lambda: carry_on(staged)))
        return steps

    def command(handler, account_id=0, **options):
        call = CommandUsed(1, "", server.pk, 1, Member(account_id, name="Member"), 0, options, "en-US")
        assert handler(call).embeds
        return milliseconds(lambda: handler(call))

    reading, staged = seconds(stage), server.xp_imports.get()
    preview = seconds(lambda: preview_import(staged, Choices(curve=OWN_CURVE)))
    begin_import(staged, Choices(curve=OWN_CURVE), by=None)
    steps = finish()
    assert server.xp.count() == size
    with connection.cursor() as cursor:
        cursor.execute("SELECT sql FROM sqlite_master WHERE tbl_name = 'levels_memberxp' AND sql IS NOT NULL")
        schema = ";".join(sql for (sql,) in cursor.fetchall())
    bare = seconds(lambda: bare_import(file, folder, schema))
    figures = {
        "import: read and check, s": reading,
        "import: apply, s": sum(steps),
        "import: longest step, s": max(steps),
        "import: bare yardstick, s": bare,
        "import: times the yardstick": (reading + sum(steps)) / bare,
        "preview, s": preview,
        "/rank near the top, ms": command(rank, members[10][0]),
        "/rank in the middle, ms": command(rank, members[size // 2][0]),
        "/rank of the last, ms": command(rank, members[-1][0]),
        "/leaderboard, first page, ms": command(slash_commands.leaderboard),
        "/leaderboard, last page, ms": command(slash_commands.leaderboard, page=size // slash_commands.PAGE_SIZE),
    }
    begin_undo(staged, by=None)
    return figures | {"undo, s": sum(finish())}


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TOMORI_DATA_DIR": folder, "TOMORI_ENV_FILE": os.devnull, "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ["DJANGO_SETTINGS_MODULE"] = "tomori.settings"
        django.setup()
        from tomori.installation.upgrading import upgrade

        upgrade()
        small, large = (measure(size, Path(folder)) for size in SIZES)
    print(f"{'Members':32}{SIZES[0]:>12,}{SIZES[1]:>12,}")
    for name in small:
        print(f"{name:32}{small[name]:12.2f}{large[name]:12.2f}")


if __name__ == "__main__":
    main()
