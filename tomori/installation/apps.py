from django.apps import AppConfig

from tomori.core.offers import Offers


class InstallationConfig(AppConfig):
    name = "tomori.installation"
    offers = Offers(
        routes="tomori.installation.routes",
        jobs="tomori.installation.jobs",
        checkups="tomori.installation.checkups",
    )
