from django.urls import include, path

from campaign.desk.api import lists, views

desk = [
    path("", views.DeskView.as_view(), name="desk"),
    path("preview/", views.PreviewView.as_view(), name="preview"),
    path("control/", views.ControlView.as_view(), name="control"),
    path("factions/<slug:key>/open/", views.OpenSecretsView.as_view(), name="open_secrets"),
    path("factions/<slug:key>/place/", views.PlaceView.as_view(), name="place"),
    path("factions/<slug:key>/units/", lists.UnitsView.as_view(), name="units"),
    path("factions/<slug:key>/rolls/", lists.RollsView.as_view(), name="rolls"),
    path("units/<uuid:uuid>/", views.UnitView.as_view(), name="unit"),
    path("rolls/<uuid:uuid>/", views.RollView.as_view(), name="roll"),
    path("battles/<uuid:uuid>/amendment/", views.AmendmentView.as_view(), name="amend"),
    path("battles/<uuid:uuid>/open/", views.OpenBattleView.as_view(), name="open_battle"),
    path("loose-ends/", views.LooseEndsView.as_view(), name="loose_ends"),
    path("loose-ends/<uuid:uuid>/settle/", views.SettleView.as_view(), name="settle"),
    path("latecomer/", views.LatecomerView.as_view(), name="latecomer"),
    path("players/", views.PlayersView.as_view(), name="players"),
    path("players/<uuid:uuid>/replace/", views.ReplaceView.as_view(), name="replace"),
]

urlpatterns = [
    path("campaigns/<slug:slug>/desk/", include(desk)),
    path("campaigns/<slug:slug>/corrections/", lists.CorrectionsView.as_view(), name="corrections"),
    path("campaigns/<slug:slug>/leave/", views.LeaveView.as_view(), name="leave"),
]
