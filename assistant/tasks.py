from celery import shared_task

from assistant.run_loop import answer
from assistant.runs import claim_run


@shared_task
def answer_question(run_id: int) -> None:
    if run := claim_run(run_id):
        answer(run)
