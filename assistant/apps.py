from django.apps import AppConfig

from tomori.core.offers import Offers


class AssistantConfig(AppConfig):
    name = "assistant"
    offers = Offers(
        routes="assistant.routes",
        jobs="assistant.jobs",
        personal_data="assistant.personal_data",
    )
