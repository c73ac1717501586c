from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

urlpatterns = [
    path("sign-in/", LoginView.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("profile/", LoginView.as_view(), name="profile"),
    path("invitations/<str:token>/", LoginView.as_view(), name="invitation"),
]
