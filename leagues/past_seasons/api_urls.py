from django.urls import path

from leagues.past_seasons import api

urlpatterns = [
    path("leagues/<slug:slug>/imports/", api.Imports.as_view(), name="upload"),
    path("season-imports/sample.<slug:extension>", api.Sample.as_view(), name="sample"),
    path("season-imports/<uuid:uuid>/", api.OneImport.as_view(), name="preview"),
    path("season-imports/<uuid:uuid>/apply/", api.Apply.as_view(), name="apply"),
]
