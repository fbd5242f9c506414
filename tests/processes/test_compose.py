"""No container is started. The environment that compose.yaml gives is tried on a real PostgreSQL."""

import re
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from tests.support.services import Database, Postgres

PASSWORD = "a/b@c:d#e?f%41 g"


@pytest.fixture
def postgres(shared_postgres):
    """A server of its own, since it gets a password. It is skipped where the shared one is."""
    with closing(Postgres()) as server:
        yield server


def test_a_database_password_may_hold_any_character(installation, postgres):
    postgres.require_password(PASSWORD)
    services = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())["services"]
    for name, value in services["migrate"]["environment"].items():
        if name not in ("TOMORI_DATA_DIR", "REDIS_URL"):
            filled = re.sub(r"\$\{POSTGRES_PASSWORD[^}]*\}", PASSWORD, value)
            installation.env[name] = filled.replace("@postgres/tomori", f"@127.0.0.1:{postgres.port}/postgres")
    done = installation.run(*services["migrate"]["command"].split()[1:])
    assert done.returncode == 0, done.stderr
    assert Database(postgres.url).count("servers_server") == 0
