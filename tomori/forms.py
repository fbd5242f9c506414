from typing import Any

from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to. `request.POST or None` would miss a form whose boxes are all unticked."""
    return request.POST if request.method == "POST" else None
