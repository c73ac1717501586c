from django.urls import path

from campaign.logistics import api

FACTION = "campaigns/<slug:slug>/factions/<slug:key>"

urlpatterns = [
    path(f"{FACTION}/supply/", api.SupplyView.as_view(), name="supply"),
    path(f"{FACTION}/ledger/", api.LedgerView.as_view(), name="ledger"),
    path(f"{FACTION}/purchases/", api.PurchaseView.as_view(), name="buy"),
    path("units/<uuid:uuid>/resupply/", api.ResupplyView.as_view(), name="resupply"),
    path("units/<uuid:uuid>/replacements/", api.ReplacementsView.as_view(), name="replace"),
    path("units/<uuid:uuid>/upkeep/", api.UpkeepView.as_view(), name="upkeep"),
    path("elements/<uuid:uuid>/repair/", api.RepairView.as_view(), name="repair"),
]
