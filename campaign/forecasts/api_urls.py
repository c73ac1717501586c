from django.urls import path

from campaign.forecasts import api

_CAMPAIGN = "campaigns/<slug:slug>"

urlpatterns = [
    path("battles/<uuid:uuid>/forecasts/", api.OfBattle.as_view(), name="battle"),
    path(f"{_CAMPAIGN}/forecasts/", api.OfAttack.as_view(), name="attack"),
    path(f"{_CAMPAIGN}/factions/<slug:key>/doctrine/", api.OfFaction.as_view(), name="doctrine"),
    path("forecasts/<uuid:uuid>/", api.OneForecast.as_view(), name="detail"),
    path("forecasts/<uuid:uuid>/cancel/", api.Cancel.as_view(), name="cancel"),
]
