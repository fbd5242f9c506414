from django.apps import AppConfig

from tomori.core.offers import Offers


class GraphsConfig(AppConfig):
    name = "graphs"
    offers = Offers(
        routes="graphs.editor.routes",
        home_page="graphs.editor.home_page",
        cards="graphs.cards",
        performers="graphs.runtime.performers",
        listeners="graphs.runtime.listeners",
        slash_commands="graphs.runtime.slash_commands",
        jobs="graphs.runtime.jobs",
        personal_data="graphs.runtime.personal_data",
        restores="graphs.runtime.restores",
    )
