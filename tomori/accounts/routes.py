from allauth.socialaccount.providers.discord.views import oauth2_login
from django.urls import path
from django.views.decorators.http import require_POST

from tomori.accounts import views
from tomori.accounts.oauth import oauth2_callback

pages = [
    path("discord/link/", views.discord_link, name="discord_link"),
    path("discord/login/", views.where_oauth_is_set_up(require_POST(oauth2_login)), name="discord_login"),
    path("discord/login/callback/", views.where_oauth_is_set_up(oauth2_callback), name="discord_callback"),
    path("me/unlink-discord/", views.unlink_discord, name="unlink_discord"),
]
