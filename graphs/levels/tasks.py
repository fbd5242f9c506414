from celery import shared_task

from graphs.levels.models import XpImport
from graphs.levels.transfer.applying import carry_on


@shared_task
def finish_import(import_id: int) -> None:
    staged = XpImport.objects.filter(pk=import_id).select_related("server").first()
    while staged and carry_on(staged):
        pass
