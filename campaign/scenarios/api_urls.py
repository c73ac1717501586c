from django.urls import path

from campaign.scenarios import api

urlpatterns = [
    path("scenarios/", api.Scenarios.as_view(), name="list"),
    path("scenarios/check/", api.Check.as_view(), name="check"),
    path("scenarios/battlefield/", api.GeneratedBattlefield.as_view(), name="battlefield"),
    path("scenarios/<slug:key>/", api.OneScenario.as_view(), name="detail"),
    path("scenarios/<slug:key>/file/", api.File.as_view(), name="file"),
    path("scenarios/<slug:key>/battles/", api.Fight.as_view(), name="fight"),
]
