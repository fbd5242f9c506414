"""Opens a data folder and a backup that each release wrote.

A release's folder has `data.zip` and `backup.zip`, made by running it against the sandbox, and in `expected.json` the
token and ids that it gave out. At that moment a timed role was running, a wait was due soon, and a message was pending.
"""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.processes import call, free_port
from tests.support.waiting import until

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/data.zip"))
READ_SECRETS = """
from memory.chat.models import Block; from memory.chat.places import block_fingerprint
from memory.models import Memory; from tomori.llm.models import PlatformEndpoint
print(sorted(each.text for each in Memory.objects.all()), PlatformEndpoint.objects.get().key,
      Block.objects.filter(fingerprint=block_fingerprint(77)).count())
"""
SECRETS = "['Collects fossils', 'Plays the oboe'] the-stored-key 1"
# These served only to take back an answer that was still under way.
DROPPED_COLUMNS = {("memory_memory", "line_id"), ("memory_servernote", "line_id")}
RENAMED_COLUMNS = {
    ("bot_effect", "leased_until"): "lease_until",
    ("chat_turn", "attempt"): "attempts",
    ("proxy_lookup", "tries"): "attempts",
}
ACTIONS = ("add", "change", "delete", "view")
RENAMED_VALUES = {
    ("django_content_type", "model"): {"effect": "outboxitem"},
    ("auth_permission", "codename"): {f"{each}_effect": f"{each}_outboxitem" for each in ACTIONS},
    ("auth_permission", "name"): {f"Can {each} effect": f"Can {each} outbox item" for each in ACTIONS},
    ("graphs_runeffect", "kind"): {"AddRole": "add_role", "MarkPassed": "mark_passed", "Pause": "wait"},
}

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def rows_in(database):
    """Each table's rows, as dictionaries."""
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        tables = [row[0] for row in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {table: list(map(dict, connection.execute(f"SELECT * FROM {table}"))) for table in tables}


def lost_rows(before, after, *, apart_from=()):
    def cells(table, row):
        """A restore writes JSON with other spacing."""
        kept = {name: value for name, value in row.items() if (table, name) not in DROPPED_COLUMNS}
        kept = {
            name: RENAMED_VALUES[table, name].get(value, value) if (table, name) in RENAMED_VALUES else value
            for name, value in kept.items()
        }
        kept = {RENAMED_COLUMNS.get((table, name), name): value for name, value in kept.items()}
        return [(name, json.loads(value) if str(value)[:1] in ("{", "[") else value) for name, value in kept.items()]

    lost = []
    for table in before.keys() - {"sqlite_sequence", *apart_from}:
        found = [cells(table, row) for row in after[table]]
        lost += [
            (table, row)
            for row in before[table]
            if not any(all(c in each for c in cells(table, row)) for each in found)
        ]
    return lost


def unpack(release, folder):
    with zipfile.ZipFile(release / "data.zip") as archive:
        archive.extractall(folder)
    (folder / "tomori.sqlite3").chmod(0o644)
    return folder / "tomori.sqlite3"


def secrets_in(installation):
    return installation.run("shell", "--no-imports", "-c", READ_SECRETS).stdout.strip()


def test_its_data_folder_is_upgraded_only_on_purpose_and_loses_nothing(release, installation, tmp_path):
    database, key = unpack(release, tmp_path / "data"), tmp_path / "data" / "encryption.key"
    before, expected = rows_in(database), json.loads((release / "expected.json").read_text())

    assert "tomori migrate" in installation.run("levels", "export", expected["server"]).stderr
    assert database.stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(database)) as earlier_release:
        earlier_release.execute("SELECT * FROM django_migrations").fetchall()
        assert "Another process is using" in installation.run("migrate").stderr
    kept = key.rename(tmp_path / "kept.key")
    assert "encrypted with another key" in installation.run("serve", "--port", free_port()).stderr
    assert rows_in(database) == before
    kept.replace(key)

    assert installation.run("migrate").returncode == 0
    [copy] = database.parent.glob("*.before-upgrade-*")
    assert (rows_in(copy), copy.stat().st_mode & 0o077) == (before, 0)
    assert [table for table, _row in lost_rows(before, rows_in(database))] == ["django_session"]
    assert secrets_in(installation) == SECRETS

    # It has a real server and no token.
    site = f"http://127.0.0.1:{(port := free_port())}"
    installation.start("tomori", "serve", "--port", port)
    status, health = until(lambda: (answer := call("GET", f"{site}/healthz"))[0] and answer, 120)
    assert (status, "DISCORD_TOKEN is not set" in health["status"]) == (503, True)
    conversation = call("GET", f"{site}/api/v1/{expected['conversation']}", token=expected["api_token"])[1]
    assert conversation["messages"][-1]["text"] == "Déjà vu ✨"
    graph = call("GET", f"{site}/api/v1/servers/{expected['server']}/reward-graph/", token=expected["api_token"])[1]
    assert (graph["version"], len(graph["graph"]["cards"])) == (2, 5)
    assert "already running" in installation.run("serve", "--port", free_port()).stderr


def test_its_backup_is_restored_with_its_key_and_without_its_sessions(release, installation, tmp_path):
    before = rows_in(unpack(release, tmp_path / "old"))
    # A first start has already made this release's tables, and another key.
    assert installation.run("migrate").returncode == 0
    installation.env["TOMORI_ENCRYPTION_KEY"] = (tmp_path / "old" / "encryption.key").read_text()
    restored = installation.run("restore", "--resume-pending", release / "backup.zip")
    assert restored.returncode == 0, restored.stderr
    del installation.env["TOMORI_ENCRYPTION_KEY"]

    after = rows_in(tmp_path / "data" / "tomori.sqlite3")
    assert lost_rows(before, after, apart_from=["django_session", "django_migrations"]) == []
    assert (len(before["django_session"]), after["django_session"]) == (1, [])
    assert secrets_in(installation) == SECRETS
