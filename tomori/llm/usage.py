from decimal import Decimal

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


def record(endpoint: Endpoint, caller: Caller, tokens: tuple[int, int], *, estimated: bool, failed: bool) -> None:
    price = PlatformModel.objects.filter(name=endpoint.model).first() if endpoint.payer == Payer.PLATFORM else None
    Usage.objects.create(
        **vars(caller),
        model=endpoint.model,
        payer=endpoint.payer,
        input_tokens=tokens[0],
        output_tokens=tokens[1],
        credits=(tokens[0] * price.input_price + tokens[1] * price.output_price) / 1_000_000 if price else 0,
        estimated=estimated,
        failed=failed,
    )
