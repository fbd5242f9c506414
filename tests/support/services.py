"""Real PostgreSQL and Redis on private ports.

`python -m tests.support.services COMMAND…` runs a command with TEST_DATABASE_URL naming a new PostgreSQL.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import psycopg
import redis
from psycopg import sql

from tests.support.processes import free_port
from tests.support.templates import FORGET_THE_KEY, migrate, template
from tests.support.waiting import until

MIGRATED = "migrated"


def postgres_programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


def redis_program():
    return shutil.which("redis-server")


class Service:
    def __init__(self):
        self.folder, self.port = tempfile.mkdtemp(prefix="tomori-service-"), free_port()

    def launch(self, *command, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(list(map(str, command)), cwd=self.folder, **quiet, **options)
        until(self.answers, 60)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)

    def start_if_stopped(self):
        if self.process.poll() is not None:
            self.start()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Service):
    """With `from_template`, it holds the database `MIGRATED`, to copy."""

    def __init__(self, *, from_template=False):
        super().__init__()
        self.url = f"postgres://tomori@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        if from_template:
            subprocess.run(
                ["cp", "-a", f"{template('postgresql-cluster', _build_postgres)}/.", self.folder], check=True
            )
        else:
            initdb = [
                postgres_programs() / "initdb",
                "-D",
                ".",
                "-U",
                "tomori",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-sync",
            ]
            subprocess.run(initdb, cwd=self.folder, user=self.user, check=True, capture_output=True)
        self.start()

    def start(self):
        options = ["-D", ".", "-p", self.port, "-h", "127.0.0.1", "-k", "", "-F", "-N", 300]
        self.launch(postgres_programs() / "postgres", *options, user=self.user)

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def require_password(self, password):
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(sql.SQL("ALTER ROLE tomori PASSWORD {}").format(password))
        self.stop()
        Path(self.folder, "pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        self.url = self.url.replace("tomori@", f"tomori:{quote(password, safe='')}@")
        self.start()

    def new_database(self, name=None, *, migrated=False):
        name, source = name or f"test_{uuid.uuid4().hex}", MIGRATED if migrated else "template1"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {source}")
        return Database(f"{self.url.removesuffix('postgres')}{name}")


@dataclass
class Database:
    url: str

    def count(self, rows):
        with psycopg.connect(self.url) as connection:
            return connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def _build_postgres(path):
    with closing(Postgres()) as postgres:
        migrate(url := postgres.new_database(MIGRATED).url)
        with psycopg.connect(url) as connection:
            connection.execute(FORGET_THE_KEY)
        postgres.stop()
        subprocess.run(["cp", "-a", postgres.folder, path], check=True)


class Redis(Service):
    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        self.launch("redis-server", "--port", self.port, "--bind", "127.0.0.1", "--save", "")

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False

    def empty(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


if __name__ == "__main__":
    with closing(Postgres()) as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": postgres.url}))
