from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

ERROR_MESSAGES = {
    "max_length": _("Use at most %(limit_value)d characters. This has %(show_value)d."),
    "invalid_choice": _("That choice is no longer there. Choose again."),
}


class BoundField(forms.BoundField):
    """Every field of every form."""

    def __init__(self, form: forms.BaseForm, field: forms.Field, name: str) -> None:
        super().__init__(form, field, name)
        # A browser would cut pasted text to this length, and say nothing.
        field.widget.attrs.pop("maxlength", None)
        field.error_messages.update(ERROR_MESSAGES)

    @property
    def data(self) -> Any:
        """A browser sends each line break as two characters."""
        value = super().data
        return value.replace("\r\n", "\n") if isinstance(value, str) else value

    @property
    def clash(self) -> dict[str, str] | None:
        return getattr(self.form, "clashes", {}).get(self.name)


class Renderer(TemplatesSetting):
    bound_field_class = BoundField
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to. `request.POST or None` would miss a form whose boxes are all unticked."""
    return request.POST if request.method == "POST" else None
