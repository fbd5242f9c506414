from django.apps import AppConfig
from django.contrib.admin import apps

from tomori.core.offers import Offers


class TomoriConfig(AppConfig):
    name = "tomori"
    default = True
    offers = Offers(
        jobs="tomori.ops.jobs",
        checkups="tomori.ops.checkups",
    )


class AdminConfig(apps.SimpleAdminConfig):
    """`urls.py` loads the admin's pages, so that a command that serves none starts sooner."""

    default = False
    default_site = "tomori.web.admin_site.AdminSite"
