from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from graphs.levels.activity import DAYS_KEPT
from graphs.levels.models import CatchUp, DailyXp, PaidEvent, RoleSync, WordleResult, XpImport
from graphs.levels.role_sync import advance_sync
from graphs.levels.tasks import catch_up, finish_import
from graphs.levels.transfer.applying import AT_WORK
from graphs.levels.transfer.staging import delete_import
from graphs.levels.wordle.parser import puzzle_at
from tomori.core.database import delete_in_batches
from tomori.core.leases import unexpired
from tomori.core.queueing import wake
from tomori.core.scheduler import every
from tomori.servers.models import Server

# Discord replays events only while a session can be resumed, which is a matter of minutes.
MARKS_KEPT = timedelta(hours=6)
# Far less than that, since the marks keep a catch-up from paying for a message twice.
CATCH_UP_TRIED = timedelta(hours=2)
PUZZLES_KEPT = 7
UNDO_KEPT = timedelta(days=30)
UPLOAD_KEPT = timedelta(days=1)
STALLED_AFTER = timedelta(seconds=10)


@every(seconds=0.5, if_any=[RoleSync.objects.filter(state=RoleSync.State.RUNNING)])
def advance_role_syncs() -> None:
    for sync_id in RoleSync.objects.filter(state=RoleSync.State.RUNNING).values_list("pk", flat=True):
        advance_sync(sync_id)


@every(seconds=10, if_any=[XpImport.objects.filter(state__in=AT_WORK)])
def resume_imports() -> None:
    for staged in XpImport.objects.filter(state__in=AT_WORK, moved_at__lt=timezone.now() - STALLED_AFTER):
        wake(finish_import, staged.pk)


@every(seconds=10, if_any=[CatchUp.objects.all()])
def resume_catch_ups() -> None:
    now = timezone.now()
    for planned in CatchUp.objects.filter(until__lt=now - STALLED_AFTER).exclude(unexpired()):
        if planned.until < now - CATCH_UP_TRIED:
            planned.delete()
        else:
            wake(catch_up, planned.pk)


@every(seconds=600)
def prune_marks() -> None:
    delete_in_batches(PaidEvent.objects.filter(at__lt=timezone.now() - MARKS_KEPT))


@every(seconds=3600)
def prune_history() -> None:
    now = timezone.now()
    # Naming the servers lets the database use its index, which starts with them.
    delete_in_batches(
        DailyXp.objects.filter(server__in=Server.objects.all(), day__lt=now.date() - timedelta(days=DAYS_KEPT))
    )
    delete_in_batches(WordleResult.objects.filter(puzzle__lt=puzzle_at(now) - PUZZLES_KEPT))
    delete_in_batches(RoleSync.objects.filter(started_at__lt=now - UNDO_KEPT).exclude(state=RoleSync.State.RUNNING))
    unused = Q(state__in=[XpImport.State.READING, XpImport.State.READY], moved_at__lt=now - UPLOAD_KEPT)
    for staged in XpImport.objects.filter(unused | Q(moved_at__lt=now - UNDO_KEPT)).exclude(state__in=AT_WORK):
        delete_import(staged)
