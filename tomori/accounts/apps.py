from django.apps import AppConfig

from tomori.core.offers import Offers


class AccountsConfig(AppConfig):
    name = "tomori.accounts"
    offers = Offers(
        routes="tomori.accounts.routes",
        slash_commands="tomori.accounts.slash_commands",
        personal_data="tomori.accounts.personal_data",
    )
