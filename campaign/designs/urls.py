from django.urls import path

from campaign.designs.views import designer, library, odds, spreadsheets

urlpatterns = [
    path("designs/", library.library, name="library"),
    path("designs/new/", designer.create, name="create"),
    path("designs/compare/", library.compare, name="compare"),
    path("designs/odds/", odds.odds, name="odds"),
    path("designs/cards/", library.cards, name="cards"),
    path("designs/export.<slug:extension>", spreadsheets.export, name="export"),
    path("designs/template.<slug:extension>", spreadsheets.template, name="template"),
    path("designs/import/", spreadsheets.import_file, name="import"),
    path("designs/import/<uuid:uuid>/", spreadsheets.import_preview, name="import_preview"),
    path("designs/<uuid:uuid>/", library.detail, name="detail"),
    path("designs/<uuid:uuid>/edit/", designer.edit, name="edit"),
    path("designs/<uuid:uuid>/share/", library.share, name="share"),
    path("designs/<uuid:uuid>/delete/", library.delete, name="delete"),
]
