from django.apps import AppConfig

from tomori.core.offers import Offers


class MemoryConfig(AppConfig):
    name = "memory"
    offers = Offers(
        routes="memory.routes",
        slash_commands="memory.slash_commands",
        personal_data="memory.personal_data",
    )
