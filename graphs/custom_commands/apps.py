from django.apps import AppConfig

from tomori.core.offers import Offers


class CustomCommandsConfig(AppConfig):
    name = "graphs.custom_commands"
    offers = Offers(
        routes="graphs.custom_commands.routes",
        home_page="graphs.custom_commands.home_page",
        performers="graphs.custom_commands.performers",
        chat_facts="graphs.custom_commands.chat_facts",
        listeners="graphs.custom_commands.listeners",
        slash_commands="graphs.custom_commands.slash_commands",
        jobs="graphs.custom_commands.jobs",
        personal_data="graphs.custom_commands.personal_data",
    )
