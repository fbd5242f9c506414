from django.apps import AppConfig

from tomori.core.offers import Offers


class CommandsConfig(AppConfig):
    name = "commands"
    offers = Offers(routes="commands.routes")
