from django.urls import include, path

from campaign.offtable import api

one_campaign = [
    path("weather/", api.WeatherView.as_view(), name="weather"),
    path("event-table/", api.EventTableView.as_view(), name="event_table"),
    path("reinforcements/", api.ReinforcementsView.as_view(), name="reinforcements"),
    path("reinforcements/ready-made/", api.ReadyUnitsView.as_view(), name="ready_units"),
    path("reinforcements/<uuid:uuid>/", api.ReinforcementView.as_view(), name="reinforcement"),
    path("factions/<slug:key>/fire-missions/", api.FireMissionsView.as_view(), name="missions"),
]

urlpatterns = [path("campaigns/<slug:slug>/", include(one_campaign))]
