from django.urls import path

from campaign.logistics import views

urlpatterns = [
    path("campaigns/<slug:slug>/factions/<slug:key>/supply/", views.supply, name="supply"),
    path("campaigns/<slug:slug>/factions/<slug:key>/ledger/", views.ledger, name="ledger"),
    path("units/<uuid:uuid>/resupply/", views.resupply, name="resupply"),
    path("units/<uuid:uuid>/replacements/", views.replace, name="replace"),
    path("units/<uuid:uuid>/upkeep/", views.upkeep, name="upkeep"),
    path("elements/<uuid:uuid>/repair/", views.repair, name="repair"),
]
