from django.urls import path

from leagues.games import api

urlpatterns = [
    path("fixtures/<uuid:uuid>/battle/", api.BoutView.as_view(), name="battle"),
    path("fixtures/<uuid:uuid>/battle/call-off/", api.CallOffView.as_view(), name="call_off"),
    path("entries/<uuid:uuid>/force/", api.MusterView.as_view(), name="force"),
    path("entries/<uuid:uuid>/force/units/", api.RecruitsView.as_view(), name="enlist"),
    path("entries/<uuid:uuid>/force/changes/", api.ChangeView.as_view(), name="change"),
    path("campaigns/<slug:slug>/leagues/", api.CampaignPactsView.as_view(), name="pacts"),
    path("divisions/<uuid:uuid>/campaigns/", api.DivisionPactsView.as_view(), name="campaigns"),
    path("league-pacts/<uuid:uuid>/", api.PactView.as_view(), name="pact"),
]
