from django.apps import AppConfig

from tomori.core.offers import Offers


class LlmConfig(AppConfig):
    name = "tomori.llm"
    offers = Offers(
        routes="tomori.llm.routes",
        jobs="tomori.llm.jobs",
        personal_data="tomori.llm.personal_data",
        checkups="tomori.llm.checkups",
    )
