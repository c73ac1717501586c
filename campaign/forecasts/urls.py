from django.urls import path

from campaign.forecasts import views

urlpatterns = [
    path("battles/<uuid:uuid>/forecast/", views.battle, name="battle"),
    path("campaigns/<slug:slug>/forecast/", views.attack, name="attack"),
    path("campaigns/<slug:slug>/factions/<slug:key>/doctrine/", views.doctrine, name="doctrine"),
    path("forecasts/<uuid:uuid>/outlook/", views.outlook, name="outlook"),
    path("forecasts/<uuid:uuid>/cancel/", views.cancel, name="cancel"),
]
