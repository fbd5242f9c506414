"""Makes an empty database's tables in one step.

Django rebuilds every related model after each operation, so running the migrations one by one takes ten times as long.
`tests/upgrades` holds that both ways give the same tables.
"""

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor


def create_tables_if_empty() -> None:
    """A migration that makes what no model describes, such as a trigger, sets `also_in_new_database = True`."""
    if connection.introspection.table_names():
        return
    executor = MigrationExecutor(connection)
    migrations = [each for each, _ in executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)]
    state = executor.loader.project_state()
    # SQLite's editor cannot turn its foreign key checks off inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        with connection.schema_editor() as editor:
            for model in state.apps.get_models():
                if model._meta.managed and not model._meta.proxy:
                    editor.create_model(model)
        for migration in migrations:
            if getattr(migration, "also_in_new_database", False):
                with connection.schema_editor() as editor:
                    migration.apply(state, editor)
            executor.recorder.record_applied(migration.app_label, migration.name)
