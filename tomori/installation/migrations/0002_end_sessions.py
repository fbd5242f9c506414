"""Earlier backups hold the keys of sessions, with which whoever has such a backup could sign in."""

from django.db import migrations


def end_sessions(apps, schema_editor):
    apps.get_model("sessions.Session").objects.using(schema_editor.connection.alias).all().delete()


class Migration(migrations.Migration):
    dependencies = [("installation", "0001_initial"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(end_sessions, migrations.RunPython.noop)]
