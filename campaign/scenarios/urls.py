from django.urls import path

from campaign.scenarios import views
from campaign.scenarios.battlefields import views as drawing
from campaign.scenarios.editor import views as writing

urlpatterns = [
    path("scenarios/", views.library, name="list"),
    path("scenarios/yours/", views.written, {"shelf": "yours"}, name="yours"),
    path("scenarios/shared/", views.written, {"shelf": "shared"}, name="shared"),
    path("scenarios/battlefields/", views.battlefields, name="battlefields"),
    path("scenarios/battlefields/new/", drawing.create, name="draw"),
    path("scenarios/battlefields/<uuid:uuid>/", drawing.edit, name="battlefield"),
    path("scenarios/battlefields/<uuid:uuid>/delete/", drawing.delete, name="delete_battlefield"),
    path("scenarios/new/", writing.create, name="create"),
    path("scenarios/<slug:key>/", views.detail, name="detail"),
    path("scenarios/<slug:key>/file/", views.download, name="download"),
    path("scenarios/<slug:key>/fight/", views.fight, name="fight"),
    path("scenarios/<uuid:uuid>/edit/", writing.edit, name="edit"),
    path("scenarios/<uuid:uuid>/share/", views.share, name="share"),
    path("scenarios/<uuid:uuid>/delete/", views.delete, name="delete"),
]
