from django.apps import AppConfig

from tomori.core.offers import Offers


class SandboxConfig(AppConfig):
    name = "tomori.sandbox"
    offers = Offers(routes="tomori.sandbox.routes")
