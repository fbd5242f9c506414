import math
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from graphs.custom_commands import rules
from graphs.custom_commands.definitions import MAX_DESCRIPTION
from graphs.custom_commands.models import CustomCommand, Mode
from graphs.custom_commands.options import TYPES
from graphs.document.graph import Json
from tomori.discord.messages import MAX_CONTENT, MAX_EMBED_TITLE
from tomori.web.api import DiscordIdField, Shape

LARGEST_NUMBER = 2**53 - 1
MAX_ROLES = 250


def as_errors(faults: Iterable[rules.Fault]) -> dict[str, list[str]]:
    return {field: [message] for field, message in faults}


class NameField(serializers.CharField):
    def __init__(self, fault_in: Callable[[str], str | None] = rules.name_fault, longest: int = rules.MAX_NAME) -> None:
        super().__init__(max_length=longest)
        self.fault_in = fault_in

    def to_internal_value(self, data: Any) -> str:
        """People type the slash, and some keyboards type an accent as a character of its own."""
        name = " ".join(unicodedata.normalize("NFC", super().to_internal_value(data)).removeprefix("/").split())
        if not name:
            self.fail("blank")
        if fault := self.fault_in(name):
            raise serializers.ValidationError(fault)
        return name


class LimitField(serializers.FloatField):
    """A whole number stays one, since Discord takes no fraction for an integer option."""

    def __init__(self) -> None:
        super().__init__(min_value=-LARGEST_NUMBER, max_value=LARGEST_NUMBER, allow_null=True, default=None)

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or not math.isfinite(value := super().to_internal_value(data)):
            self.fail("invalid")
        return int(value) if value.is_integer() else value

    def to_representation(self, value: float) -> Any:
        return value


def _roles() -> serializers.ListField:
    return serializers.ListField(child=DiscordIdField(), max_length=MAX_ROLES, required=False)


class CommandOption(Shape):
    name = NameField()
    description = serializers.CharField(max_length=MAX_DESCRIPTION)
    type = serializers.ChoiceField(list(TYPES), default="text")
    required: Any = serializers.BooleanField(default=False)
    choices = serializers.ListField(
        child=serializers.CharField(max_length=MAX_DESCRIPTION), max_length=rules.MAX_CHOICES, default=list
    )
    min_value = LimitField()
    max_value = LimitField()


class Command(Shape):
    id = serializers.IntegerField(read_only=True)
    name = NameField(rules.path_fault, rules.MAX_PATH)
    description = serializers.CharField(max_length=MAX_DESCRIPTION)
    enabled = serializers.BooleanField(required=False)
    mode = serializers.ChoiceField(Mode.choices, required=False, help_text="Setting “graph” converts it, for good.")
    graph = serializers.IntegerField(source="graph_id", read_only=True, allow_null=True)
    options = serializers.ListField(child=CommandOption(), max_length=rules.MAX_OPTIONS, required=False)
    reply = serializers.CharField(max_length=MAX_CONTENT, allow_blank=True, required=False)
    private = serializers.BooleanField(required=False)
    anonymous = serializers.BooleanField(required=False, help_text="Keep no record of who used it or what they typed.")
    embed = serializers.BooleanField(required=False)
    embed_title = serializers.CharField(max_length=MAX_EMBED_TITLE, allow_blank=True, required=False)
    embed_color = serializers.RegexField(
        r"^#[0-9a-fA-F]{6}$", required=False, error_messages={"invalid": _("Give a colour such as #5b4be0.")}
    )
    cooldown_seconds = serializers.IntegerField(min_value=0, max_value=rules.MAX_COOLDOWN_SECONDS, required=False)
    cooldown_is_shared = serializers.BooleanField(required=False)
    allowed_roles = _roles()
    blocked_roles = _roles()
    warning = serializers.SerializerMethodField()
    waits = serializers.SerializerMethodField(help_text="How many of its waits are running.")

    def get_waits(self, command: CustomCommand) -> int:
        return int(self.context["waits"].get(command.graph_id, 0))

    def get_warning(self, command: CustomCommand) -> str:
        snapshot = self.context["snapshot"]
        return rules.gate_warning(command, snapshot) or rules.card_warning(command, self.context["flags"])

    def validate_options(self, options: list[Json]) -> list[Json]:
        found: dict[Any, Any] = {
            place: errors
            for place, option in enumerate(options)
            if (errors := as_errors(rules.option_faults(option, options[:place])))
        }
        if found:
            raise serializers.ValidationError(found)
        return options


class CommandChange(Command):
    """Not DRF's `partial`, which would also let an option leave out its name."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        fields["name"].required = fields["description"].required = False
        return fields


class RegistrationState(Shape):
    state = serializers.ChoiceField(["live", "sending", "no_bot", "failed"])
    detail = serializers.CharField(help_text="Why Discord refused, and the fix.")
