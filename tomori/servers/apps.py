from django.apps import AppConfig

from tomori.core.offers import Offers


class ServersConfig(AppConfig):
    name = "tomori.servers"
    offers = Offers(
        routes="tomori.servers.routes",
        personal_data="tomori.servers.personal_data",
    )
