from django.urls import path

from battles.tableside import api

urlpatterns = [
    path("battles/<uuid:uuid>/phone/", api.Phone.as_view(), name="phone"),
    path("battles/<uuid:uuid>/phone/accept/", api.PhoneAcceptance.as_view(), name="accept"),
]
