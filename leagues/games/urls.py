from django.urls import path

from leagues.games import views

urlpatterns = [
    path("fixtures/<uuid:uuid>/battle/", views.open_battle, name="open"),
    path("fixtures/<uuid:uuid>/battle/call-off/", views.call_off, name="call_off"),
    path("entries/<uuid:uuid>/force/", views.force, name="force"),
    path("entries/<uuid:uuid>/force/units/", views.enlist, name="enlist"),
    path("entries/<uuid:uuid>/force/changes/", views.change, name="change"),
    path("campaigns/<slug:slug>/leagues/", views.campaign_pacts, name="pacts"),
    path("league-pacts/<uuid:uuid>/", views.answer_pact, name="pact"),
]
