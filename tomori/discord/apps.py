from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.translation import gettext_lazy as _

from tomori.core import sqlite_turns
from tomori.core.offers import Offers


class BotConfig(AppConfig):
    name = "tomori.discord"
    # allauth's provider has the label "discord".
    label = "bot"
    verbose_name = _("Discord bot")
    offers = Offers(
        routes="tomori.discord.routes",
        home_page="tomori.discord.home_page",
        slash_commands="tomori.discord.slash_commands",
        jobs="tomori.discord.jobs",
        personal_data="tomori.discord.personal_data",
        restores="tomori.discord.restores",
        checkups="tomori.discord.checkups",
    )

    def ready(self) -> None:
        connection_created.connect(sqlite_turns.on_connection)
