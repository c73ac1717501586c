from django.urls import path

from campaign.forces import views

urlpatterns = [
    path("campaigns/<slug:slug>/factions/<slug:key>/", views.roster, name="roster"),
    path("units/<uuid:uuid>/", views.unit, name="unit"),
]
