from django.apps import AppConfig

from tomori.core.offers import Offers


class ChatConfig(AppConfig):
    name = "memory.chat"
    offers = Offers(
        routes="memory.chat.routes",
        home_page="memory.chat.home_page",
        listeners="memory.chat.listeners",
        slash_commands="memory.chat.slash_commands",
        jobs="memory.chat.jobs",
        personal_data="memory.chat.personal_data",
        restores="memory.chat.restores",
    )
