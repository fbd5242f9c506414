from decimal import Decimal

from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from tomori.llm.calls import Caller, Endpoint, ModelError
from tomori.llm.models import CreditCap, Payer, PlatformModel, Usage
from tomori.teams.models import Team

CHARACTERS_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)


def this_month() -> QuerySet[Usage]:
    return Usage.objects.filter(at__gte=timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0))


def credits_this_month(team: Team) -> Decimal:
    return Decimal(this_month().filter(team=team).aggregate(total=Sum("credits"))["total"] or 0)


def require_credits(endpoint: Endpoint, team: Team | None) -> None:
    cap = CreditCap.objects.filter(team=team).first() if endpoint.payer == Payer.PLATFORM else None
    if cap and team and credits_this_month(team) >= cap.monthly_credits:
        raise ModelError(
            _(
                "Your team has reached its cap of %(cap)s credits for this month. Ask staff to raise it, or add your "
                "own key under “Assistant model”."
            )
            % {"cap": f"{cap.monthly_credits.normalize():f}"}
        )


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
