"""Chooses the tests that `.ci/run` repeats on PostgreSQL, where it also uses nextcord 3.

`--choose-for-postgresql FILE` notes the SQL statements of each test, and writes to FILE a quick set of tests that make
every one of them. Tests in which the two databases can differ with the same statements are always in it.
"""

import heapq
import inspect
import re
import zlib
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import pytest
from django.db.backends.utils import CursorWrapper

# These start processes that choose their own database, or are about the browser.
NEVER = ("tests/pages/", "tests/processes/", "tests/upgrades/", "tests/assistant/evaluation/", "tests/test_settings.py")
ALWAYS = (
    "tests/discord/",
    # PostgreSQL refuses NUL, long text and large numbers that SQLite stores, and has its own search.
    "tests/security/test_long_numbers.py",
    "tests/security/test_fuzzing.py",
    "tests/saving/test_every_form.py",
    "tests/chat/test_documents.py",
    "tests/levels/test_no_loss.py",
    "tests/test_query_counts.py",
    "tests/test_restoring.py",
)
# In these, the tests that start the bot hold what differs between versions of nextcord.
WITH_NEXTCORD = ("tests/graphs/test_in_discord.py", "tests/graphs/custom_commands/", "tests/chat/test_live.py")
# Also repeated are tests that use threads to race for a lock, bring such text, or ask which database they are on.
ALWAYS_IF_ITS_CODE_HAS = re.compile(r"Thread|Barrier|at_once|\\x00|\\0|\\ud[89a-f]|vendor")
DIFFERS_EACH_TIME = re.compile(r'"s\d+_x\d+"|\b\d+\b|(?:, %s)+|(?<=\))(?:, \([%s, NULDEFAT]+\))+')

made = set()


@lru_cache(maxsize=5000)
def _shape(sql):
    return zlib.crc32(DIFFERS_EACH_TIME.sub("", sql).encode())


def pytest_addoption(parser):
    parser.addoption("--choose-for-postgresql", metavar="FILE", type=Path)


def pytest_configure(config):
    if not (file := config.getoption("--choose-for-postgresql")):
        return
    execute = CursorWrapper._execute_with_wrappers

    def noting(cursor, sql, *args, **options):
        made.add(_shape(sql))
        return execute(cursor, sql, *args, **options)

    CursorWrapper._execute_with_wrappers = noting
    config.pluginmanager.register(Recorder(), "sql-recorder")
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Chooser(file), "sql-chooser")


def _is_always_repeated(test):
    uses_nextcord = test.nodeid.startswith(WITH_NEXTCORD) and "start_bot" in test.fixturenames
    return uses_nextcord or bool(ALWAYS_IF_ITS_CODE_HAS.search(inspect.getsource(test.function)))


class Recorder:
    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item):
        report = yield
        report.statements = list(made.copy())
        report.is_always_repeated = report.when == "call" and _is_always_repeated(item)
        made.clear()
        return report


class Chooser:
    def __init__(self, file):
        self.file, self.always = file, set()
        self.statements, self.seconds = defaultdict(set), defaultdict(float)

    def pytest_runtest_logreport(self, report):
        if report.nodeid.startswith(NEVER):
            return
        self.statements[report.nodeid].update(report.statements)
        self.seconds[report.nodeid] += report.duration
        if report.is_always_repeated or report.nodeid.startswith(ALWAYS) or report.skipped:
            self.always.add(report.nodeid)

    def pytest_sessionfinish(self):
        self.file.write_text("".join(f"{test}\n" for test in sorted(self.chosen())))

    def chosen(self):
        """Again and again, the test that adds the most statements for its time."""
        chosen = set(self.always)
        covered = set().union(*(self.statements[test] for test in chosen))
        queue = sorted((-len(statements) / self.seconds[test], test) for test, statements in self.statements.items())
        while queue:
            _earlier_worth, test = heapq.heappop(queue)
            if not (added := self.statements[test] - covered):
                continue
            worth = -len(added) / self.seconds[test]
            if queue and worth > queue[0][0]:
                heapq.heappush(queue, (worth, test))
            else:
                chosen.add(test)
                covered |= added
        return chosen
