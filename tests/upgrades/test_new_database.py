"""A new database is made in one step. It must not differ from one that went through every migration."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import ForkedInstallation

ONE_BY_ONE = "from django.core.management import call_command; from django.core.management.commands import migrate\n"
ONE_BY_ONE += "call_command(migrate.Command(), verbosity=0)\n"
IN_ONE_STEP = "from django.core.management import call_command; call_command('migrate', verbosity=0)\n"
# Django names some indexes after the table and column that they had at first, and finds those by their columns.
DESCRIBE = """
import json
from django.apps import apps
from django.db import connection
named = {each.name for model in apps.get_models() for each in (*model._meta.indexes, *model._meta.constraints)}
look, cursor, found = connection.introspection, connection.cursor(), {}
for table in look.table_names(cursor):
    columns = [(each.name, each.type_code, each.internal_size, each.null_ok, each.default)
               for each in look.get_table_description(cursor, table)]
    constraints = [(name if name in named else "", sorted(each.items()))
                   for name, each in look.get_constraints(cursor, table).items()]
    cursor.execute(f'SELECT count(*) FROM "{table}"')
    rows = cursor.fetchone()[0] if table != "installation_installation" else None
    found[table] = [sorted(map(str, columns)), sorted(map(str, constraints)), rows]
cursor.execute("SELECT name, sql FROM sqlite_master" if connection.vendor == "sqlite" else
               "SELECT indexname, indexdef FROM pg_indexes")
found["definitions"] = sorted(sql for name, sql in cursor.fetchall() if name in named or name.startswith("passage_"))
print(json.dumps(found))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_both_ways_give_the_same_tables_indexes_and_rows(database, tmp_path, request):
    postgres = request.getfixturevalue("postgres") if database == "postgres" else None

    def made(name, code):
        (tmp_path / name).mkdir()
        installation = ForkedInstallation(tmp_path / name)
        if postgres:
            installation.env["DATABASE_URL"] = postgres.new_database().url
        done = installation.run("shell", "--no-imports", "-c", code + DESCRIBE)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    with ThreadPoolExecutor() as threads:
        quick, migrated = threads.map(made, ["quick", "migrated"], [IN_ONE_STEP, ONE_BY_ONE])
    assert quick == migrated
    assert (len(quick) > 100, any("passage_index" in each for each in quick["definitions"])) == (True, True)
