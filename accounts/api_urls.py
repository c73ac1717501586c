from django.urls import path

from accounts import api

urlpatterns = [
    path("me/", api.Me.as_view(), name="me"),
    path("me/tokens/", api.Tokens.as_view(), name="tokens"),
    path("me/tokens/<uuid:uuid>/", api.Token.as_view(), name="token"),
    path("invitations/<str:token>/accept/", api.InvitationAccept.as_view(), name="accept"),
]
