from django.urls import include, path

from battles.referee import api

_endpoints = [
    path("controls/", api.ControlsView.as_view(), name="controls"),
    path("way/", api.Way.as_view(), name="way"),
    path("undo/", api.Undo.as_view(), name="undo"),
    path("overrule/", api.Overrule.as_view(), name="overrule"),
    path("requests/", api.Requests.as_view(), name="requests"),
    path("requests/<uuid:proposal>/answer/", api.Answer.as_view(), name="answer"),
    path("concede/", api.Concede.as_view(), name="concede"),
    path("computer/", api.Computer.as_view(), name="computer"),
    path("players/", api.Players.as_view(), name="players"),
    path("standing-orders/<str:side>/", api.StandingOrdersView.as_view(), name="orders"),
    path("rulings/", api.RulingsView.as_view(), name="rulings"),
]

urlpatterns = [path("battles/<uuid:uuid>/", include(_endpoints))]
