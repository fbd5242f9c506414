from datetime import date
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tomori.llm.usage_report import summary, write_csv
from tomori.teams.access import team_for
from tomori.web.api import Shape, View


class Month(Shape):
    month = serializers.DateField(input_formats=["%Y-%m"], required=False, help_text="YYYY-MM. By default, this one.")


class Sums(Shape):
    calls = serializers.IntegerField()
    tokens = serializers.IntegerField()
    credits = serializers.FloatField()


class UsageSlice(Sums):
    label: Any = serializers.CharField()


class UsageSummary(Sums):
    month = serializers.CharField()
    estimated_calls = serializers.IntegerField()
    failed_calls = serializers.IntegerField()
    cap = serializers.FloatField(allow_null=True)
    by_day = UsageSlice(many=True)
    by_model = UsageSlice(many=True)
    by_person = UsageSlice(many=True)
    by_feature = UsageSlice(many=True)


def _month(request: Request) -> date:
    asked = Month(data=request.query_params)
    asked.is_valid(raise_exception=True)
    return asked.validated_data.get("month") or timezone.now().date()


class UsageView(View):
    @extend_schema(parameters=[Month], responses=UsageSummary)
    def get(self, request: Request, slug: str) -> Response:
        """One calendar month, in UTC."""
        return Response(UsageSummary(summary(team_for(self.user, slug), _month(request))).data)


class UsageExportView(View):
    @extend_schema(parameters=[Month], responses={(200, "text/csv"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """A row for each call in the month."""
        team, month = team_for(self.user, slug), _month(request)
        response = HttpResponse(content_type="text/csv; charset=utf-8")
        response["Content-Disposition"] = f'attachment; filename="usage-{team.slug}-{month:%Y-%m}.csv"'
        # Without this mark, Excel misreads every accented name.
        response.write("\ufeff")
        write_csv(team, month, response)
        return response
