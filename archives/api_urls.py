from django.urls import path

from archives import api

_CAMPAIGN, _LEAGUE = {"kind": "campaign"}, {"kind": "league"}

urlpatterns = [
    path("campaigns/<slug:slug>/exports/", api.ExportView.as_view(), _CAMPAIGN, name="campaign"),
    path(
        "campaigns/<slug:slug>/vacancies/",
        api.VacanciesView.as_view(),
        _CAMPAIGN,
        name="campaign_seats",
    ),
    path("leagues/<slug:slug>/exports/", api.ExportView.as_view(), _LEAGUE, name="league"),
    path(
        "leagues/<slug:slug>/vacancies/", api.VacanciesView.as_view(), _LEAGUE, name="league_seats"
    ),
    path("archives/", api.TransfersView.as_view(), name="transfers"),
    path("archives/imports/", api.ImportView.as_view(), name="import"),
    path("archives/<uuid:uuid>/", api.TransferView.as_view(), name="transfer"),
    path("archives/<uuid:uuid>/file/", api.FileView.as_view(), name="download"),
]
