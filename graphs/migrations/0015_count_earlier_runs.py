from collections import Counter

from django.db import migrations
from django.db.models import F, Q


def count_earlier_runs(apps, schema_editor):
    """Deliveries that Discord refused are left to the job that counts them."""
    runs, effects, counts = (apps.get_model("graphs", name) for name in ("GraphRun", "RunEffect", "CardCount"))
    ran, failed = Counter(), Counter()
    open_runs = runs.objects.filter(anonymous=False)
    for graph_id, at, path in open_runs.values_list("version__graph", "at", "path").iterator():
        ran.update({(graph_id, card, at.date()) for card, *_rest in path})
    failures = effects.objects.filter(kind="failure")
    for graph_id, card, at in failures.values_list("run__version__graph", "card", "run__at").iterator():
        failed[graph_id, card, at.date()] += 1
    failures.update(failed=True)
    runs.objects.filter(Q(pk__in=failures.values("run")) | Q(reached_limit=True)).update(failed_at=F("at"))
    counts.objects.all().delete()
    counts.objects.bulk_create(
        (
            counts(graph_id=key[0], card=key[1], day=key[2], ran=max(ran[key], failed[key]), failed=failed[key])
            for key in ran.keys() | failed.keys()
        ),
        batch_size=500,
    )


class Migration(migrations.Migration):
    dependencies = [("graphs", "0014_run_log")]

    operations = [migrations.RunPython(count_earlier_runs, migrations.RunPython.noop)]
