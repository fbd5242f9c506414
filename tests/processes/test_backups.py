import json
import signal
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN, graph
from tests.support.processes import ForkedInstallation, call
from tests.support.waiting import until

KEY, PASSPHRASE = "sk-kept-0123456789abcdefghij", "crème brûlée at noon"
STORE_SECRETS = f"""
from tomori.llm.models import *; from tomori.discord import outbox; from tomori.discord.messages import message_body
from datetime import timedelta; from django.utils import timezone
PlatformEndpoint.objects.create(key='{KEY}')
outbox.send_message('private', None, 1, message_body('Told in private'), due_at=timezone.now() + timedelta(days=1))
"""
CARD_STYLES = "from graphs.levels.models import *; RankCardStyle.objects"
READ_KEY = "from tomori.llm.models import *; print(repr(PlatformEndpoint.objects.get().key))"


@pytest.fixture
def elsewhere(tmp_path):
    (tmp_path / "elsewhere" / "data").mkdir(parents=True)
    installation = ForkedInstallation(tmp_path / "elsewhere")
    yield installation
    installation.close()


@pytest.fixture
def stocked(installation):
    installation.bootstrap()
    assert installation.run("shell", "-c", STORE_SECRETS).returncode == 0
    return installation


def tables(backup):
    """Without the outbox, whose texts are encrypted anew each time."""
    with zipfile.ZipFile(backup) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/") and "bot_effect" not in name]
        return {name: sorted(map(json.loads, archive.open(name)), key=lambda row: str(row[0])) for name in names}


def changed_copy(backup, name, change):
    copy = backup.with_name("changed.zip")
    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as changed:
        for each in whole.namelist():
            changed.writestr(each, change(whole.read(each)) if each.endswith(name) else whole.read(each))
    return copy


def test_a_lost_sqlite_installation_comes_back_on_postgresql_from_its_backup_and_passphrase(
    postgres, embedded, elsewhere, tmp_path
):
    embedded.python(STORE_SECRETS)
    embedded.python(f"{CARD_STYLES}.create(server=Server.objects.first(), background=bytes(range(256)))")
    session = embedded.session_cookie("owner")
    assert embedded.installation.run("backup-passphrase", typed=f"{PASSPHRASE}\n").returncode == 0
    embedded.save(VETERAN)
    embedded.pay_per_message(50_000)
    embedded.discord.say("Fox")
    embedded.model.will(proposes(message="Déjà vu ✨"))
    embedded.send(conversation := embedded.new_conversation())
    messages = embedded.finished(conversation)
    until(lambda: embedded.discord.has_role("Fox", "Veteran"))

    backup = tmp_path / "tomori.zip"
    assert "restores everything" in embedded.installation.run("backup", backup).stdout
    with zipfile.ZipFile(backup) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    secrets = [KEY, session, embedded.token, "Told in private", (tmp_path / "data" / "encryption.key").read_text()]
    assert [secret for secret in secrets if secret in everything] == []
    assert backup.stat().st_mode & 0o077 == 0
    embedded.installation.close()

    elsewhere.env = embedded.installation.env | elsewhere.env | {"DATABASE_URL": postgres.new_database().url}
    assert "not the backup passphrase" in elsewhere.run("restore", backup, typed="a wrong passphrase").stderr
    restored = elsewhere.run("restore", "--resume-pending", backup, typed=PASSPHRASE)
    assert restored.returncode == 0, restored.stderr
    elsewhere.run("backup", again := tmp_path / "again.zip")
    assert tables(again) == tables(backup)
    assert "has users" in elsewhere.run("restore", backup).stderr

    embedded.installation = elsewhere
    embedded.serve()
    assert embedded.finished(conversation) == messages
    read_outbox = "from tomori.discord.models import *; print(OutboxItem.objects.get(key='private').payload['body'])"
    assert (embedded.python(READ_KEY), "Told in private" in embedded.python(read_outbox)) == (repr(KEY), True)
    assert embedded.python(f"{CARD_STYLES}.get(background=bytes(range(256))); print('kept')") == "kept"
    embedded.save(graph())


def test_a_damaged_backup_is_named_and_restores_nothing(stocked, elsewhere, tmp_path):
    backup = tmp_path / "tomori.zip"
    assert "No backup passphrase" in stocked.run("backup", backup).stdout
    faults = {
        "teams_team.jsonl, line 1": ("teams_team.jsonl", lambda rows: rows[:9]),
        "teams_user.jsonl, line 1": ("teams_user.jsonl", lambda rows: rows.replace(b'"20', b'"then 20')),
        "foreign key": ("teams_user.jsonl", lambda rows: b""),
        "at most 32 MB": ("teams_user.jsonl", lambda rows: b" " * 33 * 2**20),
        "200 times its size": ("teams_user.jsonl", lambda rows: bytes(257 * 2**20)),
    }
    for cause, damage in faults.items():
        refused = elsewhere.run("restore", "--without-keys", changed_copy(backup, *damage)).stderr
        assert ("is damaged" in refused, cause in refused, "Traceback" in refused) == (True, True, False), refused

    assert "Copy encryption.key" in elsewhere.run("restore", backup).stderr
    restored = elsewhere.run("restore", "--without-keys", backup)
    assert restored.returncode == 0, restored.stderr
    assert elsewhere.run("shell", "--no-imports", "-c", READ_KEY).stdout.split() == ["''"]
    assert elsewhere.run("login-link", "owner").returncode == 0


def test_a_killed_backup_leaves_no_file(installation, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    killed = f"""
import os, pathlib; from tomori.ops.backups.files import atomic_file
with atomic_file(pathlib.Path({str(folder)!r}, 'tomori.zip')) as file:
    file.write(bytes(100_000)); os.kill(os.getpid(), 9)
"""
    assert installation.run("shell", "--no-imports", "-c", killed).returncode == -signal.SIGKILL
    assert list(folder.iterdir()) == []


def test_nothing_starts_on_the_wrong_key_until_it_is_recovered_or_given_up(stocked, tmp_path):
    stocked.run("backup-passphrase", typed=PASSPHRASE)
    (key := tmp_path / "data" / "encryption.key").unlink()
    others = [
        stocked.start("celery", "-A", "tomori", "worker"),
        stocked.start("daphne", "-p", 0, "tomori.asgi:application"),
    ]
    for process in [*others, stocked.start("tomori", "serve", "--port", 0)]:
        assert (process.wait(120) != 0, "tomori recover-key" in process.output()) == (True, True)

    assert stocked.run("recover-key", typed=PASSPHRASE).returncode == 0
    assert stocked.run("shell", "--no-imports", "-c", READ_KEY).stdout.split() == [repr(KEY)]
    key.unlink()
    assert "Emptied 1 " in stocked.run("recover-key", "--lost").stdout
    assert stocked.run("login-link", "owner").returncode == 0


def test_health_fails_while_writes_do_and_a_later_releases_database_is_refused(installation, tmp_path):
    health = f"{installation.serve().url}/healthz"
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "data").glob("tomori.sqlite3*")} == {0}
    with closing(sqlite3.connect(tmp_path / "data" / "tomori.sqlite3", isolation_level=None, timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        assert call("GET", health)[0] == 503
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('graphs', '9999_later', '2099-01-01')"
        )
        database.execute("COMMIT")
    assert call("GET", health)[0] == 200
    for command in (["migrate"], ["login-link", "owner"]):
        assert "A later release" in installation.run(*command).stderr
