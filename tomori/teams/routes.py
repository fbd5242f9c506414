from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.generic import RedirectView

from tomori.teams import profile_views, signin_views, views
from tomori.teams.api import RightsView
from tomori.teams.consumers import TeamConsumer
from tomori.web.pages import MenuItem

pages = [
    path("", views.home, name="home"),
    # allauth looks the sign-in page up by this name.
    path("sign-in/", signin_views.SignInView.as_view(), name="account_login"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("welcome/link/", signin_views.operator_link, name="operator_link"),
    path("sign-in/link/", signin_views.sign_in_link, name="sign_in_link"),
    path("join/link/", signin_views.invitation_link, name="invitation_link"),
    # Invitations that were made before the secret moved behind the # last for a week.
    path("join/link/<slug:secret>/", login_not_required(RedirectView.as_view(url="/join/link/#%(secret)s"))),
    path("me/", profile_views.profile, name="profile"),
    path("me/password/", profile_views.password, name="password"),
    path("me/tokens/<int:token_id>/revoke/", profile_views.revoke_token, name="revoke_token"),
    path("teams/", views.teams, name="teams"),
    path("teams/<slug:slug>/leave/", views.leave, name="leave_team"),
    path("teams/<slug:slug>/teammates/", views.teammates, name="teammates"),
    path("teams/<slug:slug>/teammates/<int:user_id>/rights/", views.set_rights, name="set_rights"),
    path("teams/<slug:slug>/teammates/<int:user_id>/make-owner/", views.make_owner, name="make_owner"),
    path("teams/<slug:slug>/teammates/<int:user_id>/remove/", views.remove, name="remove_teammate"),
    path("teams/<slug:slug>/invitations/<int:link_id>/revoke/", views.revoke_invitation, name="revoke_invitation"),
]

api = [path("teams/<slug:slug>/rights/", RightsView.as_view())]

websockets = [path("ws/teams/<slug:slug>/", TeamConsumer.as_asgi())]

team_menu = [MenuItem(_("Teammates"), "teammates", icon="users", order=20)]
