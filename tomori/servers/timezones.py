from functools import cache
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _


@cache
def timezone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def timezone_named(text: str) -> str:
    """Its proper name, such as America/Sao_Paulo for "america/sao paulo". Empty if there is none."""
    wanted = text.strip().replace(" ", "_").casefold()
    return next((name for name in timezone_names() if name.casefold() == wanted), "")


def validate_timezone(name: str) -> None:
    if name not in timezone_names():
        raise ValidationError(_("Give a time zone such as Europe/Paris."))
