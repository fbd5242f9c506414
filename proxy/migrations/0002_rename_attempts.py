from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("proxy", "0001_initial")]

    operations = [migrations.RenameField("lookup", "tries", "attempts")]
