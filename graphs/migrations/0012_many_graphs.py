from typing import Any

from django.db import migrations, models


def fill(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    apps.get_model("graphs", "SavedGraph").objects.using(alias).filter(kind="reward").update(is_first=True)
    backlog = apps.get_model("graphs", "Backlog").objects.using(alias)
    for row in backlog.all():
        backlog.filter(pk=row.pk).update(versions=[row.version_id] * len(row.starts))


class Migration(migrations.Migration):
    dependencies = [("graphs", "0011_buttons_panels_and_webhooks")]

    operations = [
        migrations.AddField(
            "savedgraph",
            "is_first",
            models.BooleanField(default=False, help_text="The graph that Level rewards opens."),
        ),
        migrations.AddField(
            "savedgraph",
            "enabled",
            models.BooleanField(default=True, help_text="A command's graph is switched with its command instead."),
        ),
        migrations.AlterField(
            "savedgraph",
            "name",
            models.CharField(blank=True, help_text="For a command's graph, the command's name.", max_length=100),
        ),
        migrations.AddField(
            "backlog",
            "versions",
            models.JSONField(default=list, help_text="For each start, the id of the version that it runs."),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
