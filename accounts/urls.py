from django.contrib.auth.views import LoginView
from django.urls import path

urlpatterns = [
    path("sign-in/", LoginView.as_view(), name="sign_in"),
    path("invitations/<str:token>/", LoginView.as_view(), name="invitation"),
]
