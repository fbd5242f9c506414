import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assistant", "0006_proposal_outlives_graph")]

    operations = [
        migrations.AlterField(
            model_name="stepsubject",
            name="step",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="subjects",
                to="assistant.step",
            ),
        ),
        migrations.AddField(
            model_name="stepsubject",
            name="question",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="subjects", to="assistant.message"
            ),
        ),
    ]
