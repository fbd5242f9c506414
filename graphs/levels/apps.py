from django.apps import AppConfig

from tomori.core.offers import Offers


class LevelsConfig(AppConfig):
    name = "graphs.levels"
    offers = Offers(
        routes="graphs.levels.routes",
        home_page="graphs.levels.home_page",
        cards="graphs.levels.cards",
        performers="graphs.levels.performers",
        notices="graphs.levels.notices",
        impact="graphs.levels.impact",
        chat_facts="graphs.levels.chat_facts",
        listeners="graphs.levels.listeners",
        slash_commands="graphs.levels.slash_commands",
        jobs="graphs.levels.jobs",
        personal_data="graphs.levels.personal_data",
        restores="graphs.levels.restores",
        checkups="graphs.levels.rank_card.missing_fonts",
    )
