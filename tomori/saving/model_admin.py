from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.utils.translation import gettext as _

from tomori.saving.forms import MergingForm, one_save_at_a_time


class MergingAdmin(admin.ModelAdmin[Any]):
    """The admin site mixes this into every model's admin. The templates in admin/ draw the hidden inputs."""

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        return one_save_at_a_time(super().changeform_view)(request, *args, **kwargs)

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        plain = super().get_form(request, obj, change=change, **kwargs)
        return _merging(plain, request) if obj else plain

    def get_changelist_form(self, request: Any, **kwargs: Any) -> Any:
        return _merging(super().get_changelist_form(request, **kwargs), request)

    def get_formsets_with_inlines(self, request: Any, obj: Any = None) -> Iterator[Any]:
        for formset, inline in super().get_formsets_with_inlines(request, obj):
            formset.form = _merging(formset.form, request)
            yield formset, inline


def _merging(plain: Any, request: Any) -> Any:
    class Form(MergingForm, plain):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, request=request, **options)
            self.subject = f"{self.instance._meta.label} {self.instance.pk}"

        def report_clashes(self) -> None:
            advice = _("It is now “%(theirs)s”. Save again to replace it with “%(mine)s”.")
            for name, clash in self.clashes.items():
                self.add_error(name, f"{clash['message']} {advice % clash}")

        def save(self, commit: bool = True) -> Any:
            self.record_author()
            return super().save(commit)

    return Form
