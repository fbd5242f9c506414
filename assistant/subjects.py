"""The assistant's answers that were written from a Discord account's data, which follow that account's privacy."""

import re

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from assistant import runs
from assistant.changes import announce_rereading
from assistant.models import Conversation, Message, Run, Step, StepSubject
from tomori.accounts.privacy import privacy_fingerprint, withdrawals_since
from tomori.servers.models import ServerMember

TYPED_BY_THE_TEAM = (Message.Kind.QUESTION, Message.Kind.STEERING)


def withdrawn_questions(conversation: Conversation) -> set[int]:
    """The ids of the questions whose answers used data of someone who has since become more private."""
    subjects = StepSubject.objects.filter(question__conversation=conversation)
    read = list(subjects.values_list("account_id", "question_id", "question__created_at"))
    if not read:
        return set()
    fingerprints = {account_id: privacy_fingerprint(account_id) for account_id, _question, _at in read}
    withdrawals = withdrawals_since(min(at for _id, _question, at in read), list(fingerprints.values()))
    withdrawn_at = dict(withdrawals.values_list("pk", "at"))
    return {question for account_id, question, at in read if withdrawn_at.get(fingerprints[account_id], at) > at}


def erase_subjects(subjects: QuerySet[StepSubject]) -> None:
    """Erases what was read about these accounts, the answers written from it, and later answers that name them."""
    erased = _("Erased at the request of someone that it told of.")
    # An MCP tool's arguments may repeat what its run had read.
    passed_on = Q(run__question__in=subjects.values("question_id")) & ~Q(host="")
    steps = Step.objects.filter(Q(pk__in=subjects.values("step_id")) | passed_on)
    names = _names_of(set(subjects.values_list("account_id", flat=True)))
    questions = Message.objects.filter(pk__in=subjects.values("question_id"))
    for run in Run.objects.filter(question__in=questions, active=True):
        runs.fail(run, erased)
    for question in questions.select_related("conversation"):
        later = question.conversation.messages.filter(pk__gt=question.pk).exclude(kind__in=TYPED_BY_THE_TEAM)
        written_from = [
            answer.pk
            for answer in later
            if answer.question_id == question.pk or names.search(f"{answer.text} {answer.reasoning}")
        ]
        Message.objects.filter(pk__in=written_from).update(text=erased, reasoning="", as_written=erased)
        announce_rereading(question.conversation.team_id)
    steps.update(result=erased, arguments="{}")
    subjects.delete()


def _names_of(account_ids: set[int]) -> re.Pattern[str]:
    rows = ServerMember.objects.filter(account_id__in=account_ids).values_list("name", "username")
    names = {*map(str, account_ids), *(name for row in rows for name in row if name)}
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
