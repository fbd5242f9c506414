from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0011_change_counter"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="page",
            field=models.CharField(blank=True, default="", help_text="Another page that it suggests.", max_length=30),
        ),
        migrations.AddField(
            model_name="message",
            name="page_path",
            field=models.CharField(blank=True, default="", max_length=200),
        ),
    ]
