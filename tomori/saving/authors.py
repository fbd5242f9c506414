"""Who saved a value. A value that came another way, such as an import, has no known author."""

import json
import re
from collections.abc import Mapping
from typing import Any

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from tomori.saving.models import SavedValue
from tomori.teams.models import User


def record_author(subject: str, values: Mapping[str, Any], user: User) -> None:
    rows = [SavedValue(fingerprint=_fingerprint(subject, *each), user=user) for each in values.items()]
    SavedValue.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["fingerprint"], update_fields=["user", "saved_at"]
    )


def who_changed(subject: str, field: str, value: Any, *, reader: User) -> str:
    """A sentence for a clash."""
    saved = SavedValue.objects.select_related("user").filter(pk=_fingerprint(subject, field, value)).first()
    if saved is None:
        return _("This changed while you were editing.")
    if saved.user == reader:
        return _("You saved another value since this page was opened.")
    return _("%(name)s saved another value while you were editing.") % {"name": saved.user.name}


def _fingerprint(subject: str, field: str, value: Any) -> str:
    # Letters and digits only, since a form tidies the case, spaces and commas of what was typed.
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True, ensure_ascii=False)
    letters = re.sub(r"[\W_]", "", text.casefold())
    return salted_hmac(__name__, f"{subject} {field} {letters}", algorithm="sha256").hexdigest()
