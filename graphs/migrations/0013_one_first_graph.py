from django.db import migrations, models


class Migration(migrations.Migration):
    """Apart from the one before, because PostgreSQL alters no table whose rows the same transaction has changed."""

    dependencies = [("graphs", "0012_many_graphs")]

    operations = [
        migrations.RemoveField("backlog", "version"),
        migrations.RemoveConstraint("savedgraph", "one_reward_graph"),
        migrations.AddConstraint(
            "savedgraph",
            models.UniqueConstraint(condition=models.Q(("is_first", True)), fields=("server",), name="one_first_graph"),
        ),
    ]
