from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("memory", "0003_reach"), ("chat", "0003_give_stored_memories_a_reach")]

    operations = [
        migrations.RemoveField(model_name="memory", name="line_id"),
        migrations.RemoveField(model_name="servernote", name="line_id"),
    ]
