from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("bot", "0005_held_after_restore")]

    operations = [migrations.RenameField("effect", "leased_until", "lease_until")]
