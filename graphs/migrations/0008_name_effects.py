from django.db import migrations
from django.utils import timezone

NAMES = {
    "AddRole": "add_role",
    "AddXp": "add_xp",
    "Answer": "reply",
    "DirectMessage": "send_dm",
    "MarkPassed": "mark_passed",
    "Pause": "wait",
    "PostMessage": "post_message",
    "RemoveRole": "remove_role",
}


def name_effects(apps, schema_editor):
    for class_name, name in NAMES.items():
        apps.get_model("graphs", "RunEffect").objects.filter(kind=class_name).update(kind=name)


def date_backlogs(apps, schema_editor):
    now = timezone.now().isoformat()
    for row in apps.get_model("graphs", "Backlog").objects.iterator():
        row.starts = [[*start, now] for start in row.starts]
        row.save(update_fields=["starts"])


class Migration(migrations.Migration):
    dependencies = [("graphs", "0007_timed_role_removal")]

    operations = [
        migrations.RunPython(name_effects, migrations.RunPython.noop),
        migrations.RunPython(date_backlogs, migrations.RunPython.noop),
    ]
