from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet, Sum
from django.utils import timezone

from tomori.llm.calls import Caller, Endpoint
from tomori.llm.models import Payer, PlatformModel, Usage
from tomori.teams.models import Team

CHARACTERS_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)


def this_month() -> QuerySet[Usage]:
    return Usage.objects.filter(at__gte=timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0))


def credits_this_month(team: Team) -> Decimal:
    return Decimal(this_month().filter(team=team).aggregate(total=Sum("credits"))["total"] or 0)


class Meter:
    """One call's row. It is stored before the request is sent, so that a call that a restart cuts off still counts."""

    def __init__(self, endpoint: Endpoint, caller: Caller, seconds: float) -> None:
        on_platform_key = endpoint.payer == Payer.PLATFORM
        self.price = PlatformModel.objects.filter(name=endpoint.model).first() if on_platform_key else None
        deadline = timezone.now() + timedelta(seconds=seconds)
        self.row = Usage(**vars(caller), model=endpoint.model, payer=endpoint.payer, deadline=deadline)

    def note_progress(self, tokens: tuple[int, int]) -> None:
        self._store(tokens, estimated=True)

    def finish(self, tokens: tuple[int, int], *, estimated: bool, failed: bool) -> None:
        self._store(tokens, estimated=estimated, failed=failed, deadline=None)

    def _store(self, tokens: tuple[int, int], **values: Any) -> None:
        price = self.price
        cost = (tokens[0] * price.input_price + tokens[1] * price.output_price) / 1_000_000 if price else 0
        values |= {"input_tokens": tokens[0], "output_tokens": tokens[1], "credits": cost}
        if self.row.pk:
            # Only these, since the speaker may have erased their name from it meanwhile.
            Usage.objects.filter(pk=self.row.pk).update(**values)
        else:
            vars(self.row).update(values)
            self.row.save()
