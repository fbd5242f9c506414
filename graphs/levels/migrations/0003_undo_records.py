import django.db.models.deletion
from django.db import migrations, models


def fill_in_earlier_imports(apps, schema_editor):
    """The rules that an import set are its file's. Its curve is the one that the next import found, or today's."""
    database = schema_editor.connection.alias
    imports = apps.get_model("levels", "XpImport").objects.using(database).filter(state__in=["applying", "applied"])
    for later in apps.get_model("levels", "LevelSettings").objects.using(database).values():
        for each in imports.filter(server=later["server_id"]).order_by("-moved_at"):
            found = later | each.extras.get("settings", {})
            after = {name: found[name] for name in each.settings_before}
            imports.filter(pk=each.pk).update(settings_after=after, applied_at=each.moved_at)
            later.update(each.settings_before)


class Migration(migrations.Migration):
    dependencies = [("levels", "0002_sync_take_unearned")]

    operations = [
        migrations.AddField("xpimport", "applied_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("xpimport", "settings_after", models.JSONField(blank=True, default=dict)),
        migrations.AddField(
            "rolesync",
            "undone_import",
            models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="levels.xpimport",
            ),
        ),
        migrations.RunPython(fill_in_earlier_imports, migrations.RunPython.noop),
    ]
