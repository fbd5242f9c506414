import pytest
from _pytest.runner import runtestprotocol
from django.conf import settings
from django.test import TransactionTestCase
from django.utils import translation

from tests.support.templates import copy_sqlite, empty_the_tables
from tomori.core.memory_use import freeze_loaded_objects, reserve_stack_in, tune_memory_use
from tomori.core.sqlite3.base import start_sqlite_pool

# These start first, so that no core is left waiting for one long test at the end.
SLOW = ("tests/upgrades/", "tests/processes/", "tests/security/", "tests/test_query_counts.py", "tests/pages/")

pytest_plugins = [
    "tests.support.people",
    "tests.support.discord",
    "tests.support.endpoint",
    "tests.support.network",
    "tests.support.mcp_server",
    "tests.support.workers",
    "tests.support.chat",
    "tests.support.assistant",
    "tests.support.processes",
    "tests.support.browser",
    "tests.support.levels",
    "tests.support.deployment",
    "tests.support.routes",
    "tests.support.sandbox_page",
    "tests.support.sql_coverage",
]


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """Django finds the test database already there, and migrated."""
    database = settings.DATABASES["default"]
    if is_sqlite := database["ENGINE"].endswith("sqlite3"):
        copy_sqlite(database["TEST"]["NAME"])
    return is_sqlite


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    start_sqlite_pool()


@pytest.fixture(scope="session", autouse=True)
def quick_flush():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda _test: empty_the_tables())
        yield


@pytest.fixture(autouse=True)
def default_language():
    """A request leaves its language active in the test's thread, where the next test would find it."""
    yield
    translation.deactivate()


def pytest_configure():
    tune_memory_use()
    reserve_stack_in(runtestprotocol)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda test: not test.nodeid.startswith(SLOW))


def pytest_collection_finish():
    freeze_loaded_objects()
