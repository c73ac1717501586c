from django.urls import path

from campaign.logistics.views import buying, reorganising, supply

FACTION = "campaigns/<slug:slug>/factions/<slug:key>"

urlpatterns = [
    path(f"{FACTION}/supply/", supply.supply, name="supply"),
    path(f"{FACTION}/supply/priorities/", supply.priorities, name="priorities"),
    path(f"{FACTION}/supply/purchases/", buying.purchases, name="purchases"),
    path(f"{FACTION}/supply/convoys/", buying.convoys, name="convoys"),
    path(f"{FACTION}/supply/free-depot/", buying.free_depot, name="free_depot"),
    path(f"{FACTION}/supply/correct/", supply.correct, name="correct"),
    path(f"{FACTION}/ledger/", supply.ledger, name="ledger"),
    path("purchases/<uuid:uuid>/cancel/", buying.cancel, name="cancel"),
    path("convoys/<uuid:uuid>/", buying.convoy, name="convoy"),
    path("units/<uuid:uuid>/resupply/", supply.resupply, name="resupply"),
    path("units/<uuid:uuid>/upkeep/", supply.upkeep, name="upkeep"),
    path("units/<uuid:uuid>/reorganise/", reorganising.reorganise, name="reorganise"),
    path("elements/<uuid:uuid>/repair/", supply.repair, name="repair"),
]
