"""The one check of level settings, whether they come from the dashboard, the API or an imported file."""

import copy
import math
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from graphs.document.curves import MAX_COEFFICIENTS, PRESETS, Curve, preset_of
from graphs.document.formulas import PLACEHOLDER
from graphs.language.names import RESERVED
from graphs.levels.models import MAX_MULTIPLIER, LevelSettings
from tomori.web.api import DiscordIdField, Shape

MAX_LISTED = 500
MAX_SCHEDULED = 50


def curve_settings(curve: Curve) -> dict[str, Any]:
    return {"curve_coefficients": list(curve.coefficients), "curve_rounding": curve.rounding}


class Multiplier(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0.01, max_value=MAX_MULTIPLIER, **options)

    def to_internal_value(self, data: Any) -> float:
        if math.isnan(value := super().to_internal_value(data)):
            self.fail("invalid")
        return value


def _id_list(values: Any) -> list[str]:
    field = serializers.ListField(child=DiscordIdField(), max_length=MAX_LISTED)
    return [str(each) for each in field.run_validation(list(values))]


class Ids(serializers.ListField):
    child = serializers.CharField()

    def to_internal_value(self, data: Any) -> list[str]:
        return list(dict.fromkeys(_id_list(super().to_internal_value(data))))


class Multipliers(serializers.DictField):
    child = Multiplier()

    def to_internal_value(self, data: Any) -> dict[str, float]:
        values = super().to_internal_value(data)
        return dict(zip(_id_list(values), values.values(), strict=True))


class ScheduledMultiplier(Shape):
    multiplier = Multiplier()
    weekdays = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=7),
        max_length=7,
        required=False,
        help_text="Monday is 1. Empty for every day.",
    )
    first_day = serializers.DateField(required=False, allow_null=True, help_text="In the server's time zone.")
    last_day = serializers.DateField(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Returns it whole and as JSON, also in a PATCH, which requires no field."""
        first, last, weekdays = attrs.get("first_day"), attrs.get("last_day"), attrs.get("weekdays", ())
        if "multiplier" not in attrs:
            raise serializers.ValidationError({"multiplier": self.error_messages["required"]})
        if first and last and first > last:
            raise serializers.ValidationError(_("The last day cannot be before the first."))
        if not (first or last or weekdays):
            raise serializers.ValidationError(_("Choose weekdays or dates for the multiplier."))
        days = {"first_day": first and first.isoformat(), "last_day": last and last.isoformat()}
        return {"multiplier": attrs["multiplier"], "weekdays": sorted(set(weekdays)), **days}


class LevelSettingsShape(serializers.ModelSerializer[LevelSettings]):
    multiplier = Multiplier(required=False)
    role_multipliers = Multipliers(required=False, help_text="By role id.")
    channel_multipliers = Multipliers(required=False, help_text="By the id of a channel or a category.")
    scheduled_multipliers = serializers.ListField(child=ScheduledMultiplier(), max_length=MAX_SCHEDULED, required=False)
    no_xp_roles = Ids(required=False)
    no_xp_channels = Ids(required=False)
    secret_roles = Ids(required=False, help_text="Neither /rewards nor the chat mentions them.")
    curve_preset = serializers.ChoiceField(
        list(PRESETS), required=False, allow_null=True, help_text="Sets the coefficients and the rounding."
    )
    curve_coefficients = serializers.ListField(
        child=serializers.CharField(max_length=40),
        max_length=MAX_COEFFICIENTS,
        required=False,
        help_text="Of the total XP for a level, from the constant up.",
    )
    announce_channel = DiscordIdField(required=False, allow_null=True)

    class Meta:
        model = LevelSettings
        exclude = ["server"]

    def to_representation(self, instance: LevelSettings) -> dict[str, Any]:
        return super().to_representation(instance) | {"curve_preset": preset_of(instance.curve)}

    def validate_announce_text(self, text: str) -> str:
        if unknown := [name for name in PLACEHOLDER.findall(text) if name not in RESERVED]:
            names = {"name": unknown[0], "names": " ".join(f"{{{name}}}" for name in RESERVED)}
            raise serializers.ValidationError(_("There is no {%(name)s}. You can use: %(names)s.") % names)
        return text

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        changed = copy.copy(self.instance)
        assert isinstance(changed, LevelSettings)
        # A script may send back all that it read, with only the coefficients changed.
        if (preset := attrs.pop("curve_preset", None)) and preset != preset_of(changed.curve):
            attrs |= curve_settings(PRESETS[preset])
        vars(changed).update(attrs)
        changed.clean()
        return attrs
