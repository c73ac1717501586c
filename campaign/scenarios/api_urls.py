from django.urls import path

from campaign.scenarios import api
from campaign.scenarios.battlefields import api as drawn

urlpatterns = [
    path("battlefields/", drawn.Battlefields.as_view(), name="battlefields"),
    path("battlefields/<uuid:uuid>/", drawn.OneBattlefield.as_view(), name="battlefield"),
    path(
        "battlefields/<uuid:uuid>/file/",
        drawn.BattlefieldScenario.as_view(),
        name="battlefield_file",
    ),
    path("scenarios/", api.Scenarios.as_view(), name="list"),
    path("scenarios/check/", api.Check.as_view(), name="check"),
    path("scenarios/battlefield/", api.GeneratedBattlefield.as_view(), name="generate"),
    path("scenarios/<slug:key>/", api.OneScenario.as_view(), name="detail"),
    path("scenarios/<slug:key>/file/", api.File.as_view(), name="file"),
    path("scenarios/<slug:key>/battles/", api.Fight.as_view(), name="fight"),
]
