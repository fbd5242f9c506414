import json
import shutil
import zipfile

import pytest

from tests.support.endpoint import proposes
from tests.support.graphs import VETERAN, graph
from tests.support.processes import Installation
from tests.support.waiting import until

KEY = "sk-kept-0123456789abcdefghij"
STORE_KEY = f"from tomori.llm.models import *; PlatformEndpoint.objects.create(key='{KEY}')"
READ_KEY = "from tomori.llm.models import *; print(repr(PlatformEndpoint.objects.get().key))"


@pytest.fixture
def elsewhere(tmp_path):
    (tmp_path / "elsewhere" / "data").mkdir(parents=True)
    installation = Installation(tmp_path / "elsewhere")
    yield installation
    installation.close()


def tables(backup):
    with zipfile.ZipFile(backup) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/")]
        return {name: sorted(map(json.loads, archive.open(name)), key=lambda row: str(row[0])) for name in names}


def test_a_running_sqlite_installation_moves_to_postgresql_whole(postgres, embedded, elsewhere, tmp_path):
    embedded.python(STORE_KEY)
    embedded.save(VETERAN)
    embedded.pay_per_message(50_000)
    embedded.discord.say("Fox")
    embedded.model.will(proposes(message="Déjà vu ✨"))
    embedded.send(conversation := embedded.new_conversation())
    messages = embedded.finished(conversation)
    until(lambda: embedded.discord.has_role("Fox", "Veteran"))

    backup = tmp_path / "tomori.zip"
    assert "encryption.key" in embedded.installation.run("backup", backup).stdout
    assert KEY not in str(tables(backup))
    assert backup.stat().st_mode & 0o077 == 0
    embedded.installation.close()

    elsewhere.env = embedded.installation.env | elsewhere.env | {"DATABASE_URL": postgres.url}
    refused = elsewhere.run("restore", backup)
    assert (refused.returncode, "Copy encryption.key" in refused.stderr) == (1, True)
    shutil.copy(tmp_path / "data" / "encryption.key", elsewhere.folder / "data")
    restored = elsewhere.run("restore", backup)
    assert restored.returncode == 0, restored.stderr
    elsewhere.run("backup", again := tmp_path / "again.zip")
    assert tables(again) == tables(backup)
    assert "has users" in elsewhere.run("restore", backup).stderr

    embedded.installation = elsewhere
    embedded.serve()
    assert embedded.finished(conversation) == messages
    assert embedded.python(READ_KEY) == repr(KEY)
    embedded.save(graph())


def test_an_older_backup_is_upgraded_and_a_damaged_one_restores_nothing(installation, elsewhere, tmp_path):
    installation.bootstrap()
    installation.run("shell", "-c", STORE_KEY)
    assert installation.run("migrate", "assistant", "zero").returncode == 0
    installation.run("backup", backup := tmp_path / "old.zip")
    assert "tables/assistant_run.jsonl" not in tables(backup)
    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(damaged := tmp_path / "damaged.zip", "w") as copy:
        for name in whole.namelist():
            copy.writestr(name, whole.read(name)[: 9 if name.endswith("teams_team.jsonl") else None])

    assert "is damaged" in elsewhere.run("restore", "--without-keys", damaged).stderr
    restored = elsewhere.run("restore", "--without-keys", backup)

    assert restored.returncode == 0, restored.stderr
    check = f"{READ_KEY}; from assistant.models import Run; print(Run.objects.count(), Team.objects.get().slug)"
    assert elsewhere.run("shell", "--no-imports", "-c", check).stdout.split() == ["''", "0", "lantern"]
