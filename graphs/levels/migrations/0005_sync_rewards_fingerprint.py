from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("levels", "0004_xp_bands")]

    operations = [migrations.RenameField("rolesync", "graph_version", "rewards_fingerprint")]
