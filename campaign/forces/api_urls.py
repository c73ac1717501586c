from django.urls import path

from campaign.forces import api

urlpatterns = [
    path(
        "campaigns/<slug:slug>/factions/<slug:key>/units/", api.RosterView.as_view(), name="roster"
    ),
    path("units/<uuid:uuid>/", api.UnitView.as_view(), name="unit"),
]
