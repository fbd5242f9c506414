from datetime import timedelta

from django.db import migrations
from django.db.models import OuterRef, Subquery, Sum
from django.db.models.functions import Least
from django.utils import timezone


def fill_from_daily_xp(apps, schema_editor):
    """The days so far were counted in UTC, so the first week and month are too."""
    database, today = schema_editor.connection.alias, timezone.now().date()
    periods = {
        "week": ((today.toordinal() - 1) // 7, today - timedelta(days=today.weekday())),
        "month": (today.year * 12 + today.month, today.replace(day=1)),
    }
    for server_id in apps.get_model("levels", "LevelSettings").objects.using(database).values_list("pk", flat=True):
        members = apps.get_model("levels", "MemberXp").objects.using(database).filter(server=server_id)
        for name, (number, first_day) in periods.items():
            days = [first_day + timedelta(days=each) for each in range((today - first_day).days + 1)]
            rows = apps.get_model("levels", "DailyXp").objects.using(database).filter(server=server_id, day__in=days)
            earned = rows.filter(account_id=OuterRef("account_id")).values("account_id").annotate(total=Sum("xp"))
            members.filter(account_id__in=rows.values("account_id")).update(
                **{name: number, f"{name}_xp": Least("xp", Subquery(earned.values("total")))}
            )


class Migration(migrations.Migration):
    dependencies = [("levels", "0008_boards_voice_and_catch_up")]

    operations = [migrations.RunPython(fill_from_daily_xp, migrations.RunPython.noop)]
