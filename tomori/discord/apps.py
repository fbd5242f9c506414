from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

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
