from django.urls import path

from battles.online import api

urlpatterns = [
    path("battles/<uuid:uuid>/kit/", api.BattleKit.as_view(), name="kit"),
    path("battles/<uuid:uuid>/plan/", api.BattlePlan.as_view(), name="plan"),
]
