"""Databases that are migrated once, and copied for each test that needs a new one."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from django.db import connection, transaction
from filelock import FileLock

from tomori.core.static_version import files_version

ROOT = Path(__file__).parents[2]
CACHE = ROOT / ".pytest_cache" / "templates"
# The copy gets an encryption key of its own.
FORGET_THE_KEY = "DELETE FROM installation_installation"


@cache
def _fingerprint():
    sources = [ROOT / "requirements.txt", *ROOT.glob("[a-z]*/migrations/*.py"), *ROOT.glob("[a-z]*/*/migrations/*.py")]
    return files_version(sources)


def template(name, build):
    """`build(path)` makes it, once for each state of the migrations."""
    CACHE.mkdir(parents=True, exist_ok=True)
    path = CACHE / f"{_fingerprint()}-{name}"
    with FileLock(CACHE / f"{name}.lock"):
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as folder:
                build(Path(folder, name))
                Path(folder, name).rename(path)
    return path


def migrate(database_url):
    with tempfile.TemporaryDirectory() as folder:
        env = {"TOMORI_DATA_DIR": folder, "DATABASE_URL": database_url}
        subprocess.run(
            [sys.executable, ROOT / "manage.py", "migrate"], env=env, cwd=folder, check=True, capture_output=True
        )


def _build_sqlite(path):
    migrate(f"sqlite:///{path}")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(FORGET_THE_KEY)


def copy_sqlite(target):
    Path(target).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    shutil.copy(template("sqlite3", _build_sqlite), target)


@cache
def _tables_that_tests_fill():
    tables = connection.introspection.django_table_names(only_existing=True, include_views=False)
    return sorted(set(tables) - {"django_content_type", "auth_permission"})


def empty_the_tables():
    """Django's own flush truncates, which is slow on PostgreSQL, and then makes every permission again."""
    with transaction.atomic(), connection.cursor() as cursor:
        for table in _tables_that_tests_fill():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
