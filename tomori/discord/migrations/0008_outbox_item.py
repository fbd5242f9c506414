from django.db import migrations


def rename_permissions(apps, schema_editor):
    """Staff keep what they were granted. Django renames a model's content type, but not its permissions."""
    for action in ("add", "change", "delete", "view"):
        granted = apps.get_model("auth", "Permission").objects.filter(content_type__app_label="bot", codename=f"{action}_effect")
        granted.update(codename=f"{action}_outboxitem", name=f"Can {action} outbox item")
    apps.get_model("contenttypes", "ContentType").objects.filter(app_label="bot", model="effect").update(model="outboxitem")


class Migration(migrations.Migration):
    dependencies = [
        ("bot", "0007_leases"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
        # These refer to the model by its old name.
        ("graphs", "0008_name_effects"),
        ("custom_commands", "0002_anonymous"),
    ]

    operations = [
        migrations.AlterModelTable("effect", "bot_effect"),
        migrations.RenameModel("Effect", "OutboxItem"),
        migrations.RunPython(rename_permissions, migrations.RunPython.noop),
    ]
