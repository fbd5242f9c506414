from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class BotConfig(AppConfig):
    name = "tomori.discord"
    # allauth's provider has the label "discord".
    label = "bot"
    verbose_name = _("Discord bot")
