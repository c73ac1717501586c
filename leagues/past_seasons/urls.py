from django.urls import path

from leagues.past_seasons import views

urlpatterns = [
    path("leagues/<slug:slug>/imports/", views.upload, name="upload"),
    path("season-imports/sample.<slug:extension>", views.sample, name="sample"),
    path("season-imports/<uuid:uuid>/", views.preview, name="preview"),
    path("season-imports/<uuid:uuid>/apply/", views.apply, name="apply"),
    path("season-imports/<uuid:uuid>/undo/", views.undo, name="undo"),
]
