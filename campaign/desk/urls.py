from django.urls import include, path

from campaign.desk.views import corrections, players, reports, turn

desk = [
    path("", turn.desk, name="turn"),
    path("remedy/", turn.remedy, name="remedy"),
    path("turns/<uuid:turn>/preview/", turn.preview, name="preview"),
    path("rollback/", turn.rollback, name="rollback"),
    path("correct/", corrections.correct, name="correct"),
    path("factions/<slug:key>/", corrections.faction, name="faction"),
    path("factions/<slug:key>/open/", corrections.open_secrets, name="open_secrets"),
    path("units/<uuid:uuid>/", corrections.unit, name="unit"),
    path("rolls/<uuid:uuid>/", corrections.roll, name="roll"),
    path("loose-ends/<uuid:uuid>/", corrections.settle, name="settle"),
    path("battles/<uuid:uuid>/", reports.amend, name="amend"),
    path("battles/<uuid:uuid>/open/", reports.open_battle, name="open_battle"),
    path("players/", players.players, name="players"),
    path("latecomer/", players.latecomer, name="latecomer"),
    path("players/<uuid:uuid>/", players.replace, name="replace"),
    path("departures/<uuid:uuid>/", players.departure, name="departure"),
]

urlpatterns = [
    path("campaigns/<slug:slug>/umpire/", include(desk)),
    path("campaigns/<slug:slug>/corrections/", corrections.record, name="corrections"),
    path("campaigns/<slug:slug>/leave/", players.leave, name="leave"),
]
