from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("chat", "0003_give_stored_memories_a_reach")]

    operations = [migrations.RenameField("turn", "attempt", "attempts")]
