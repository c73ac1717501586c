from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts import views

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign_out"),
    path("sign-up/", views.sign_up, name="sign_up"),
    path("invitations/<str:token>/", views.invitation, name="invitation"),
    path("profile/", views.profile, name="profile"),
    path("profile/password/", views.PasswordChange.as_view(), name="password"),
    path("profile/tokens/", views.tokens, name="tokens"),
    path("profile/tokens/<uuid:uuid>/revoke/", views.token_revoke, name="token_revoke"),
]
