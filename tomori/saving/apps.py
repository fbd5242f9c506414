from django.apps import AppConfig

from tomori.core.offers import Offers


class SavingConfig(AppConfig):
    name = "tomori.saving"
    offers = Offers(jobs="tomori.saving.jobs")
