from django.db import migrations

# SQLite drops these triggers if a later migration rebuilds the table. Such a migration has to make them again.
ADD = "INSERT INTO passage_index (rowid, terms) VALUES (new.id, new.terms);"
REMOVE = "INSERT INTO passage_index (passage_index, rowid, terms) VALUES ('delete', old.id, old.terms);"
FORWARDS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE passage_index USING fts5"
        "(terms, content=documents_passage, content_rowid=id, tokenize=ascii, detail=none)",
        f"CREATE TRIGGER passage_added AFTER INSERT ON documents_passage BEGIN {ADD} END",
        f"CREATE TRIGGER passage_removed AFTER DELETE ON documents_passage BEGIN {REMOVE} END",
        f"CREATE TRIGGER passage_changed AFTER UPDATE ON documents_passage BEGIN {REMOVE} {ADD} END",
    ],
    "postgresql": [
        "ALTER TABLE documents_passage ADD COLUMN vector tsvector "
        "GENERATED ALWAYS AS (array_to_tsvector(string_to_array(terms, ' '))) STORED",
        "CREATE INDEX passage_index ON documents_passage USING gin (vector) WITH (fastupdate = off)",
    ],
}
BACKWARDS = {
    "sqlite": [
        *(f"DROP TRIGGER passage_{name}" for name in ("added", "removed", "changed")),
        "DROP TABLE passage_index",
    ],
    "postgresql": ["ALTER TABLE documents_passage DROP COLUMN vector"],
}


def running(statements):
    def run(apps, editor):
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("documents", "0001_initial")]
    also_in_new_database = True
    operations = [migrations.RunPython(running(FORWARDS), running(BACKWARDS))]
