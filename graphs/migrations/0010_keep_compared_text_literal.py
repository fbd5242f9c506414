"""Compare's `to` is now a formula if it holds a placeholder. It was plain text, so such a text is put in quotes."""

import re
from typing import Any

from django.db import migrations

PLACEHOLDER = re.compile(r"\{[\w.-]{1,40}\}")


def quote_compared_texts(apps: Any, _schema_editor: Any) -> None:
    versions = apps.get_model("graphs", "GraphVersion").objects
    for version in versions.filter(document__icontains='"compare"').iterator(chunk_size=50):
        compared = [card["fields"] for card in version.document["cards"] if card["type"] == "compare"]
        ambiguous = [fields for fields in compared if PLACEHOLDER.search(str(fields.get("to")))]
        for fields in ambiguous:
            fields["to"] = '"' + re.sub(r'([\\"{])', r"\\\1", fields["to"]) + '"'
        if ambiguous:
            version.save(update_fields=["document"])


class Migration(migrations.Migration):
    dependencies = [("graphs", "0009_values_loops_and_schedules")]
    operations = [migrations.RunPython(quote_compared_texts, migrations.RunPython.noop)]
