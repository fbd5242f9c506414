from django.apps import AppConfig

from tomori.core.offers import Offers


class ProxyConfig(AppConfig):
    name = "proxy"
    offers = Offers(
        slash_commands="proxy.slash_commands",
        jobs="proxy.jobs",
        personal_data="proxy.personal_data",
        restores="proxy.restores",
        checkups="proxy.checkups",
    )
