from django.apps import AppConfig

from tomori.core.offers import Offers


class DocumentsConfig(AppConfig):
    name = "memory.documents"
    offers = Offers(
        routes="memory.documents.routes",
        jobs="memory.documents.jobs",
        personal_data="memory.documents.personal_data",
    )
