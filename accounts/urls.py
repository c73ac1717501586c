from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts import site_views, views

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign_out"),
    path("sign-up/", views.sign_up, name="sign_up"),
    path("invitations/<str:token>/", views.invitation, name="invitation"),
    path("profile/", views.profile, name="profile"),
    path("profile/password/", views.password, name="password"),
    path("profile/leave/", views.leave, name="leave"),
    path("profile/invitations/", site_views.invitation_list, name="invitations"),
    path("profile/invitations/<uuid:uuid>/revoke/", site_views.revoke, name="invitation_revoke"),
    path("password/<uuid:uidb64>/<str:token>/", views.PasswordLink.as_view(), name="password_link"),
    path("site/people/", site_views.people, name="people"),
    path("site/people/<uuid:uuid>/", site_views.person, name="person"),
    path("site/people/<uuid:uuid>/role/", site_views.role, name="role"),
    path("site/sign-up/", site_views.door, name="sign_up_policy"),
    path("profile/tokens/", views.tokens, name="tokens"),
    path("profile/tokens/<uuid:uuid>/revoke/", views.token_revoke, name="token_revoke"),
]
