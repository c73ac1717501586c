from django.urls import path

from battles.api import views

urlpatterns = [
    path("battles/", views.Battles.as_view(), name="list"),
    path("battles/<uuid:uuid>/", views.BattleView.as_view(), name="detail"),
    path("battles/<uuid:uuid>/account/", views.Account.as_view(), name="account"),
    path("battles/<uuid:uuid>/turns/<int:number>/", views.OneTurn.as_view(), name="turn"),
    path("battles/<uuid:uuid>/log/", views.LogFile.as_view(), name="log"),
    path("battles/<uuid:uuid>/decisions/", views.PendingDecisions.as_view(), name="decisions"),
    path("battles/<uuid:uuid>/commands/", views.Commands.as_view(), name="commands"),
    path("battles/<uuid:uuid>/commands/retract/", views.Retract.as_view(), name="retract"),
    path("battles/<uuid:uuid>/fight/", views.Fight.as_view(), name="fight"),
    path("battles/<uuid:uuid>/retry/", views.Retry.as_view(), name="retry"),
]
