from celery import shared_task

from graphs.levels.catching_up import run_catch_up
from graphs.levels.models import CatchUp, XpImport
from graphs.levels.transfer.applying import carry_on


@shared_task
def finish_import(import_id: int) -> None:
    staged = XpImport.objects.filter(pk=import_id).select_related("server").first()
    while staged and carry_on(staged):
        pass


@shared_task
def catch_up(catch_up_id: int) -> None:
    if planned := CatchUp.objects.filter(pk=catch_up_id).select_related("server").first():
        run_catch_up(planned)
