from django.urls import path

from battles.doctrine import views

urlpatterns = [path("battles/<uuid:uuid>/doctrine/", views.battle_doctrine, name="battle")]
