from django.urls import path

from campaign.logistics.api import orders, stores

FACTION = "campaigns/<slug:slug>/factions/<slug:key>"

urlpatterns = [
    path(f"{FACTION}/supply/", stores.SupplyView.as_view(), name="supply"),
    path(f"{FACTION}/supply/map/", stores.PictureView.as_view(), name="supply_map"),
    path(f"{FACTION}/supply/by-turn/", stores.ByTurnView.as_view(), name="by_turn"),
    path(f"{FACTION}/supply/choices/", orders.ChoicesView.as_view(), name="choices"),
    path(f"{FACTION}/ledger/", stores.LedgerView.as_view(), name="ledger"),
    path(f"{FACTION}/statement/", stores.StatementView.as_view(), name="statement"),
    path(f"{FACTION}/stores/", stores.HoldersView.as_view(), name="stores"),
    path(f"{FACTION}/priorities/", stores.PrioritiesView.as_view(), name="priorities"),
    path(f"{FACTION}/designs/", orders.DesignsView.as_view(), name="designs"),
    path(f"{FACTION}/purchases/", orders.PurchasesView.as_view(), name="buy"),
    path(f"{FACTION}/free-depot/", orders.FreeDepotView.as_view(), name="free_depot"),
    path(f"{FACTION}/convoys/", orders.ConvoysView.as_view(), name="convoys"),
    path("purchases/<uuid:uuid>/", orders.PurchaseView.as_view(), name="purchase"),
    path("convoys/<uuid:uuid>/", orders.ConvoyView.as_view(), name="convoy"),
    path("units/<uuid:uuid>/regroup/", orders.RegroupView.as_view(), name="regroup"),
    path("units/<uuid:uuid>/resupply/", stores.ResupplyView.as_view(), name="resupply"),
    path("units/<uuid:uuid>/replacements/", stores.ReplacementsView.as_view(), name="replace"),
    path("units/<uuid:uuid>/newcomers/", orders.NewcomersView.as_view(), name="newcomers"),
    path("units/<uuid:uuid>/upkeep/", stores.UpkeepView.as_view(), name="upkeep"),
    path("elements/<uuid:uuid>/repair/", stores.RepairView.as_view(), name="repair"),
]
