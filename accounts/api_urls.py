from django.urls import path

from accounts import api, site_api

urlpatterns = [
    path("me/", api.Me.as_view(), name="me"),
    path("me/tokens/", api.Tokens.as_view(), name="tokens"),
    path("me/tokens/<uuid:uuid>/", api.Token.as_view(), name="token"),
    path("invitations/<str:token>/accept/", api.InvitationAccept.as_view(), name="accept"),
    path("me/password/", api.Password.as_view(), name="password"),
    path("me/leave/", api.Leave.as_view(), name="leave"),
    path("me/invitations/", site_api.Invitations.as_view(), name="invitations"),
    path("me/invitations/<uuid:uuid>/", site_api.InvitationRevoke.as_view(), name="invitation"),
    path("site/sign-up/", site_api.SignUp.as_view(), name="sign_up_policy"),
    path("site/people/", site_api.People.as_view(), name="people"),
    path("site/people/<uuid:uuid>/", site_api.Person.as_view(), name="person"),
    path("site/people/<uuid:uuid>/link/", site_api.PasswordLink.as_view(), name="password_link"),
]
