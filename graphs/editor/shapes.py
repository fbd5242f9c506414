"""Describes, for OpenAPI and the front end's types, the parts of answers that the engine builds as plain JSON."""

from typing import Any, get_args

from rest_framework import serializers

from graphs.document.graph import MAX_GROUP_NAME_CHARACTERS, MAX_NOTE_CHARACTERS, Kind
from graphs.document.values import ValueType
from tomori.web.api import Shape

FIELD_KINDS = ["number", "text", "template", "choice", "role", "channel", "duration", "placeholder", "color", "boolean"]
FIELD_KINDS += ["who", "value_name", "formula", "operand", "list", "cron", "timezone", "date", "member"]
FIELD_KINDS += ["record", "name", "message", "emoji"]
VALUE_TYPES = [each.value for each in ValueType]


def _texts() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField())


class PositionShape(Shape):
    x = serializers.FloatField()
    y = serializers.FloatField()


class CardShape(Shape):
    id = serializers.CharField()
    type = serializers.CharField()
    position = PositionShape(required=False)

    def get_fields(self) -> dict[str, Any]:
        # A serializer has an attribute of that name.
        return super().get_fields() | {"fields": serializers.DictField(required=False)}


class LinkShape(Shape):
    port = serializers.CharField(default="next")
    to = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        return {"from": serializers.CharField()} | super().get_fields()


class NoteShape(Shape):
    id = serializers.CharField()
    text = serializers.CharField(allow_blank=True, max_length=MAX_NOTE_CHARACTERS)
    position = PositionShape(required=False)


class GroupShape(Shape):
    id = serializers.CharField()
    name = serializers.CharField(allow_blank=True, max_length=MAX_GROUP_NAME_CHARACTERS)
    cards = _texts()


class GraphShape(Shape):
    format = serializers.IntegerField(min_value=1, max_value=1, default=1)
    kind = serializers.ChoiceField(get_args(Kind))
    cards = CardShape(many=True)
    links = LinkShape(many=True, required=False)
    notes = NoteShape(many=True, required=False)
    groups = GroupShape(many=True, required=False)


class FieldChange(Shape):
    field = serializers.CharField()
    label: Any = serializers.CharField()
    old = serializers.JSONField()
    new = serializers.JSONField()
    old_text = serializers.CharField()
    new_text = serializers.CharField()


class ChangedCard(CardShape):
    changes = FieldChange(many=True)


class RehearsalRow(Shape):
    event = serializers.CharField()
    before = _texts()
    after = _texts()
    lost = _texts()
    gained = _texts()
    failures = serializers.ListField(child=serializers.CharField(), help_text="Those of `gained` that undo the run.")
    near_miss = serializers.CharField(allow_null=True)
    text = serializers.CharField()


class RehearsalShape(Shape):
    rows = RehearsalRow(many=True)
    events = serializers.IntegerField(help_text="How many were tried.")
    capped = serializers.BooleanField(help_text="More events may differ.")
    incomplete = serializers.BooleanField(help_text="Cards that could not run were left out.")


class NoticeShape(Shape):
    text = serializers.CharField()
    button = serializers.CharField()
    url = serializers.CharField()
    patch = serializers.DictField(help_text="What its button sends to `url`.")


class FieldChoice(Shape):
    value = serializers.CharField()
    label: Any = serializers.CharField()


class SingleField(Shape):
    name = serializers.CharField()
    kind = serializers.ChoiceField(FIELD_KINDS)
    label: Any = serializers.CharField()
    help = serializers.CharField()
    required: Any = serializers.BooleanField()
    default: Any = serializers.JSONField()
    only_if = serializers.ListField(
        child=serializers.CharField(), allow_null=True, help_text="Another field, and then the values that it may have."
    )
    low = serializers.IntegerField(required=False)
    high = serializers.IntegerField(required=False)
    max_length = serializers.IntegerField(required=False)
    choices = FieldChoice(many=True, required=False)
    acts = serializers.BooleanField(required=False, help_text="The bot gives this role, or writes in this channel.")
    takes_formula = serializers.BooleanField()
    result_type = serializers.CharField(required=False, help_text="The type that its formula must give.")
    allowed_in = serializers.CharField(required=False, help_text="The field that lists what its formula may give.")
    stored = serializers.BooleanField(required=False, help_text="The name may be that of a stored value.")
    advanced = serializers.BooleanField(help_text="Most cards of its type leave it empty.")
    holds = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="For a name: the types that it may have."
    )

    def get_fields(self) -> dict[str, Any]:
        parts = serializers.ListField(child=serializers.DictField(), required=False, help_text="A record's fields.")
        return super().get_fields() | {"fields": parts}


class FieldShape(SingleField):
    item = SingleField(required=False, help_text="For a list.")
    is_level_table = serializers.BooleanField(required=False, help_text="A list whose rows are a level and a role.")
    fewest = serializers.IntegerField(required=False)
    most = serializers.IntegerField(required=False)


class NameShape(Shape):
    name = serializers.CharField()
    type = serializers.ChoiceField(VALUE_TYPES)
    help = serializers.CharField()
    settable = serializers.BooleanField(help_text="It is a value that cards can set.")


class FunctionShape(Shape):
    usage = serializers.CharField()
    help = serializers.CharField()


class GraphLink(Shape):
    name = serializers.CharField()
    url = serializers.CharField(help_text="Of its editor.")


class TestInput(FieldShape):
    value = serializers.JSONField()


class CardPreview(Shape):
    messages = serializers.ListField(child=serializers.DictField(), help_text="Each as Discord is sent it.")
    form = serializers.DictField(allow_null=True, help_text="As Discord is sent it.")
    names = serializers.DictField(child=serializers.CharField(), help_text="By id, whatever the messages mention.")


class TestedMessage(Shape):
    number = serializers.IntegerField()
    body = serializers.DictField(help_text="As Discord is sent it, with its edits.")
    place = serializers.CharField(help_text="Its channel, or who alone sees it.")
    is_edited = serializers.BooleanField()


class TestedChat(Shape):
    messages = TestedMessage(many=True)
    names = serializers.DictField(child=serializers.CharField(), help_text="By id, whatever the messages mention.")
    form = serializers.DictField(allow_null=True, help_text="The form that is open.")
    cast = serializers.ListField(child=serializers.CharField(), help_text="The members who can press.")
    roles = serializers.ListField(child=serializers.CharField(), help_text="Those that matter to a press.")
    wait = serializers.CharField(help_text="How long the next wait still takes, in words. Empty if none is left.")


class TestedCard(Shape):
    card = serializers.CharField()
    port = serializers.CharField()
    iteration = serializers.CharField(help_text="Such as c5:2 for the second item of the loop c5. Empty outside loops.")
    result = serializers.CharField()
    text = serializers.CharField()
