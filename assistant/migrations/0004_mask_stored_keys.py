"""An endpoint could repeat a key inside a streamed error, which was then stored unmasked."""

import re

from django.db import migrations

from tomori.core.masking import MASK, mask, mask_known

# A key that has been replaced since is no longer known. In an error, no other word is this long and has a digit.
LONG_TOKEN = re.compile(r"(?<![\w-])(?=[\w-]{0,200}[0-9])[\w-]{20,}", re.ASCII)


def mask_stored_keys(apps, schema_editor):
    def rows(name):
        return apps.get_model(name).objects.using(schema_editor.connection.alias)

    platform_keys = list(rows("llm.PlatformEndpoint").values_list("key", flat=True))
    team_keys = dict(rows("llm.TeamEndpoint").values_list("team_id", "key"))
    messages = rows("assistant.Message")
    fields = ["text", "reasoning", "as_written"]
    for pk, kind, team_id, *texts in messages.values_list("pk", "kind", "conversation__team", *fields).iterator():
        keys = [*platform_keys, team_keys.get(team_id, "")]
        masked = [LONG_TOKEN.sub(MASK, mask(text, keys)) if kind == "failure" else mask_known(text, keys) for text in texts]
        if masked != texts:
            messages.filter(pk=pk).update(**dict(zip(fields, masked)))


class Migration(migrations.Migration):
    dependencies = [("assistant", "0003_run_notice"), ("llm", "0003_learn_for_each_key")]

    operations = [migrations.RunPython(mask_stored_keys, migrations.RunPython.noop)]
