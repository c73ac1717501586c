from django.urls import path

from archives import views

_CAMPAIGN, _LEAGUE = {"kind": "campaign"}, {"kind": "league"}

urlpatterns = [
    path("campaigns/<slug:slug>/archive/", views.archive, _CAMPAIGN, name="campaign"),
    path("campaigns/<slug:slug>/archive/seats/", views.seats, _CAMPAIGN, name="campaign_seats"),
    path("leagues/<slug:slug>/archive/", views.archive, _LEAGUE, name="league"),
    path("leagues/<slug:slug>/archive/seats/", views.seats, _LEAGUE, name="league_seats"),
    path("archives/import/", views.upload, name="import"),
    path("archives/<uuid:uuid>/", views.transfer, name="transfer"),
    path("archives/<uuid:uuid>/file/", views.download, name="download"),
]
