from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.translation import gettext_lazy as _

from tomori import sqlite_turns


class BotConfig(AppConfig):
    name = "tomori.discord"
    # allauth's provider has the label "discord".
    label = "bot"
    verbose_name = _("Discord bot")

    def ready(self) -> None:
        connection_created.connect(sqlite_turns.on_connection)
