"""The kinds of field that messages, buttons and forms need."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from graphs.document.fields import BadValue, ChangeId, Field, PlaceholderField, TemplateField, TextField, is_blank
from graphs.document.formulas import PLACEHOLDER
from graphs.document.graph import Json
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.values import ValueType
from tomori.core.text import Label
from tomori.discord.components import CUSTOM_EMOJI

WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+\.[^\s/?#]+([/?#]\S*)?", re.IGNORECASE)
PATTERN_MEMORY_BYTES = 1 << 20


class RecordField(Field[Mapping[str, Any]]):
    """Several fields that belong together, such as those of a button. It reads as a mapping with their defaults."""

    kind = "record"
    is_text = True

    def __init__(self, label: Label, fields: Mapping[str, Field[Any]], **options: Any) -> None:
        super().__init__(label, **options)
        self.fields = fields
        for name, field in fields.items():
            field.name, field.takes_formula = name, False

    def _filled(self, stored: Any) -> Iterator[tuple[str, Field[Any], Any]]:
        given = stored if isinstance(stored, dict) else {}
        return ((name, each, given[name]) for name, each in self.fields.items() if not is_blank(given.get(name)))

    def load(self, stored: Any) -> Mapping[str, Any]:
        defaults = {name: field.default for name, field in self.fields.items()}
        return defaults | {name: field.load(value) for name, field, value in self._filled(stored)}

    def clean(self, value: Any, scope: Scope) -> Json:
        if not isinstance(value, dict) or value.keys() - self.fields.keys():
            raise BadValue(
                "invalid", _("Each entry has only these parts: %(parts)s.") % {"parts": ", ".join(self.fields)}
            )
        cleaned = {}
        for name, field in self.fields.items():
            if not is_blank(value.get(name)):
                try:
                    cleaned[name] = field.clean(value[name], scope)
                except BadValue as error:
                    raise BadValue(error.code, f"{field.label}: {error}") from None
            elif field.required:
                raise BadValue("required", _("“%(field)s” is required.") % {"field": field.label})
        return cleaned

    def check(self, value: Mapping[str, Any], scope: Scope) -> Iterator[Problem]:
        return (problem for _name, field, part in self._filled(value) for problem in field.check(part, scope))

    def names_in(self, stored: Any) -> list[str]:
        return [name for _name, field, value in self._filled(stored) for name in field.names_in(value)]

    def with_ids_changed(self, stored: Any, change: ChangeId) -> Any:
        changed = {name: field.with_ids_changed(value, change) for name, field, value in self._filled(stored)}
        return stored | changed if isinstance(stored, dict) else stored

    def show(self, stored: Any, scope: Scope) -> str:
        return " · ".join(field.show(value, scope) for _name, field, value in self._filled(stored))

    def describe(self) -> Json:
        return super().describe() | {"fields": [field.describe() for field in self.fields.values()]}


class NameField(TextField):
    """What a button, a menu, a form or a question is called in its graph. Members never see it."""

    kind = "name"

    def __init__(self, label: Label, **options: Any) -> None:
        super().__init__(label, max_length=30, **options)

    def clean(self, value: Any, scope: Scope) -> str:
        if not re.fullmatch(r"[\w-]+", name := super().clean(value, scope).strip()):
            raise BadValue("invalid", _("Give one short word, such as join."))
        return name


class MessageField(PlaceholderField):
    """The name of the message that a card acts on."""

    kind = "message"

    def __init__(self, **options: Any) -> None:
        about = gettext_lazy("Empty means the one that the event is about.")
        super().__init__(gettext_lazy("Message"), holds=(ValueType.MESSAGE,), required=False, help=about, **options)


class AddressField(TemplateField):
    def clean(self, value: Any, scope: Scope) -> str:
        address = super().clean(value, scope).strip()
        if not PLACEHOLDER.match(address) and not WEB_ADDRESS.fullmatch(address):
            raise BadValue("invalid", _("Give an address that starts with https://, or a placeholder."))
        return address


class EmojiField(TextField):
    kind = "emoji"

    def __init__(self, label: Label, **options: Any) -> None:
        super().__init__(label, max_length=64, **options)

    def clean(self, value: Any, scope: Scope) -> str:
        # Imported here, so that an installation with no such card does not hold its tables in memory.
        import emoji

        text = super().clean(value, scope).strip()
        if CUSTOM_EMOJI.fullmatch(text) or emoji.is_emoji(text := emoji.emojize(text, language="alias")):
            return text
        raise BadValue(
            "invalid", _("Give one emoji. For a server's own, send \\:name: in Discord and copy the result.")
        )


def emoji_key(text: str) -> str:
    """The same for every way of writing one emoji."""
    custom = CUSTOM_EMOJI.fullmatch(text)
    return custom[3] if custom else text.replace("\ufe0f", "")


@lru_cache(maxsize=256)
def compiled_pattern(text: str) -> Any:
    """RE2 takes time in proportion to the message, whatever the pattern. Raises `BadValue`."""
    import re2

    options = re2.Options()
    options.case_sensitive, options.log_errors, options.max_mem = False, False, PATTERN_MEMORY_BYTES
    try:
        return re2.compile(text, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        message = _("This pattern cannot be used (%(reason)s). Lookarounds and backreferences are not supported.")
        raise BadValue("invalid", message % {"reason": reason}) from None
