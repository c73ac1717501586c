from django.urls import path

from campaign.history import api

urlpatterns = [
    path("campaigns/<slug:slug>/factions/<slug:key>/rolls/", api.RollsView.as_view(), name="rolls"),
    path("units/<uuid:uuid>/history/", api.HistoryView.as_view(), name="history"),
]
