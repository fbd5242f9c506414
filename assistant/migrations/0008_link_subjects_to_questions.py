"""Apart from the changes to the table around it, since PostgreSQL refuses both in one transaction."""

from django.db import migrations, models


def link_questions(apps, schema_editor):
    steps = apps.get_model("assistant.Step").objects.filter(pk=models.OuterRef("step"))
    apps.get_model("assistant.StepSubject").objects.update(question=models.Subquery(steps.values("run__question")))


def clear_typed_commands(apps, schema_editor):
    """`/why` listed a member's uses of commands with what they typed, for every teammate to open."""
    steps = apps.get_model("assistant.Step").objects
    steps.filter(name="why", result__regex=r" UTC, [^\n]* /").update(result="")


class Migration(migrations.Migration):
    dependencies = [("assistant", "0007_subjects_outlive_runs")]

    operations = [
        migrations.RunPython(link_questions, migrations.RunPython.noop),
        migrations.RunPython(clear_typed_commands, migrations.RunPython.noop),
    ]
