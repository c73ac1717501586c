from django.urls import path

from battles.club_night import api

urlpatterns = [
    path("battles/<uuid:uuid>/club-night/", api.ClubNight.as_view(), name="plans"),
    path("battles/<uuid:uuid>/club-night/<uuid:plan>/agree/", api.Agree.as_view(), name="agree"),
]
