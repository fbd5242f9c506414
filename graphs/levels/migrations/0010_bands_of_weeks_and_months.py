from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("levels", "0009_fill_weeks_and_months")]

    operations = [
        migrations.RemoveConstraint(model_name="xpband", name="one_count_per_band"),
        migrations.AddField(
            model_name="xpband",
            name="period",
            field=models.CharField(
                choices=[("all", "All time"), ("month", "This month"), ("week", "This week")],
                default="all",
                max_length=5,
            ),
        ),
        migrations.AddField(
            model_name="xpband",
            name="period_number",
            field=models.IntegerField(default=0, help_text="Which week or month."),
        ),
        migrations.AddConstraint(
            model_name="xpband",
            constraint=models.UniqueConstraint(
                fields=("server", "period", "period_number", "start"), name="one_count_per_board_band"
            ),
        ),
    ]
