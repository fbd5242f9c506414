"""Erasing a person used to blank what a tool had read about them, and leave the answer written from it."""

from django.db import migrations

# The blanked result, in each language that could have written it.
ERASED = [
    "Erased at the request of someone that it told of.",
    "Effacé à la demande d’une personne dont il était question.",
    "Apagado a pedido de uma pessoa citada.",
]


def erase_answers(apps, schema_editor):
    steps, messages = apps.get_model("assistant.Step").objects, apps.get_model("assistant.Message").objects
    for text in ERASED:
        answers = messages.filter(question__in=steps.filter(result=text).values("run__question"))
        answers.exclude(kind="steering").update(text=text, reasoning="", as_written=text)


class Migration(migrations.Migration):
    dependencies = [("assistant", "0004_mask_stored_keys")]

    operations = [migrations.RunPython(erase_answers, migrations.RunPython.noop)]
