from django.urls import path

from notices import api

urlpatterns = [
    path("me/notices/", api.Inbox.as_view(), name="inbox"),
    path("me/notices/read/", api.ReadAll.as_view(), name="read_all"),
    path("me/notices/<uuid:uuid>/read/", api.Read.as_view(), name="read"),
    path("me/email/", api.Email.as_view(), name="email"),
    path("me/email/address/", api.Address.as_view(), name="address"),
    path("me/email/test/", api.Trial.as_view(), name="trial"),
    path("password-links/", api.Forgotten.as_view(), name="forgotten"),
]
