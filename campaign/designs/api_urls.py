from django.urls import path

from campaign.designs import api, odds_api

urlpatterns = [
    path("designs/", api.Designs.as_view(), name="list"),
    path("designs/odds/", odds_api.Odds.as_view(), name="odds"),
    path("designs/costing/", api.Costing.as_view(), name="costing"),
    path("designs/export.<slug:extension>", api.Export.as_view(), name="export"),
    path("designs/template.<slug:extension>", api.Template.as_view(), name="template"),
    path("designs/imports/", api.Imports.as_view(), name="imports"),
    path("designs/imports/<uuid:uuid>/apply/", api.ApplyImport.as_view(), name="apply_import"),
    path("designs/<uuid:uuid>/", api.OneDesign.as_view(), name="detail"),
    path("designs/<uuid:uuid>/marks/", api.Marks.as_view(), name="marks"),
    path("designs/<uuid:uuid>/copy/", api.Copy.as_view(), name="copy"),
    path("designs/<uuid:uuid>/card/", api.Card.as_view(), name="card"),
    path("designs/<uuid:uuid>/kill-chart/", api.Kills.as_view(), name="kill_chart"),
]
