import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assistant", "0008_link_subjects_to_questions")]

    operations = [
        migrations.AlterField(
            model_name="stepsubject",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="subjects", to="assistant.message"
            ),
        ),
    ]
