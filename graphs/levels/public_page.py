"""The leaderboard that anyone can open, where a server has turned it on. It shows no account's id."""

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from graphs.levels.periods import Period
from graphs.levels.standings import leaderboard_page
from tomori.accounts.models import HostAccount, Privacy
from tomori.servers.models import Server

PAGE_SIZE = 50
# Nobody has signed in, so the slow pages far down a large board are not on offer.
MAX_PAGE = 200


class BoardQuery(forms.Form):
    period = forms.ChoiceField(choices=Period, required=False)
    page = forms.IntegerField(min_value=1, max_value=MAX_PAGE, required=False)


@login_not_required
@require_safe
@never_cache
def public_leaderboard(request: HttpRequest, server_id: int) -> HttpResponse:
    published = Server.objects.filter(team__isnull=False, level_settings__public_leaderboard=True)
    server, query = get_object_or_404(published, pk=server_id), BoardQuery(request.GET)
    if not query.is_valid():
        raise Http404
    period, number = query.cleaned_data["period"] or Period.ALL_TIME, query.cleaned_data["page"] or 1
    page = leaderboard_page(server, number, size=PAGE_SIZE, period=period)
    private = HostAccount.objects.filter(Q(on_public_leaderboards=False) | Q(privacy=Privacy.FULL))
    left_out = set(private.filter(pk__in=[each.account_id for each in page.standings]).values_list("pk", flat=True))
    context = {
        "server_name": str(server),
        "standings": [each for each in page.standings if each.name and each.account_id not in left_out],
        "periods": Period.choices,
        "period": period,
        "number": number,
        "has_more": page.has_more and number < MAX_PAGE,
    }
    response = render(request, "levels/public_leaderboard.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
