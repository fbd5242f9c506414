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
    from django.db.models import F

    from graphs.levels import leaderboard_command
    from graphs.levels.periods import today_in, week_of
    from graphs.levels.rank_card.commands import rank
    from graphs.levels.transfer.applying import begin_import, begin_undo, carry_on
    from graphs.levels.transfer.staging import OWN_CURVE, Choices, preview_import, stage_files
    from tomori.discord.events import CommandUsed, ComponentUsed, Member
    from tomori.servers.models import Server
    from tomori.teams.models import Team, User

    team = Team.objects.create(slug=f"team-{size}", owner=User.objects.create_user(f"owner-{size}"))
    dice, server = random.Random(size), Server.objects.create(pk=size, team=team)
    members = [(dice.randrange(10**17, 10**18), 1 + int(dice.expovariate(1 / 5000))) for _ in range(size)]
    members.sort(key=lambda member: -member[1])
    (file := folder / f"{size}.json").write_text(json.dumps([{"id": str(each), "xp": xp} for each, xp in members]))

    def stage():
        with file.open("rb") as opened:
            stage_files(server, [(file.name, opened)], by=None)

    def finish():
        steps = [seconds(lambda: carry_on(staged))]
        while staged.state in ("applying", "undoing"):
            steps.append(seconds(lambda: carry_on(staged)))
        return steps

    def command(handler, account_id=0, **options):
        call = CommandUsed(1, "", server.pk, 1, Member(account_id, name="Member"), 0, options, "en-US")
        assert not handler(call).is_empty
        return milliseconds(lambda: handler(call))

    def press_me(period, account_id):
        use = ComponentUsed(1, f"leaderboard:1:{period}:me:me", server.pk, 1, Member(account_id), "en-US")
        press = leaderboard_command.find_handler(use).handler
        assert "◀" in press(use).body["embeds"][0]["description"]
        return milliseconds(lambda: press(use))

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
        "/leaderboard, first page, ms": command(leaderboard_command.leaderboard),
        "/leaderboard, last page, ms": command(leaderboard_command.leaderboard, page=size // 10),
    }
    # The worst case: everyone has earned this week.
    server.xp.update(week=week_of(today_in(server)), week_xp=F("xp"))
    figures |= {
        "weekly, first page, ms": command(leaderboard_command.leaderboard, period="week"),
        "weekly, Me in the middle, ms": press_me("week", members[size // 2][0]),
        "weekly, Me of the last, ms": press_me("week", members[-1][0]),
        "all time, Me of the last, ms": press_me("all", members[-1][0]),
    }
    server.xp.update(week=None)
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
