from django.urls import path

from campaign.history import views

urlpatterns = [
    path("campaigns/<slug:slug>/factions/<slug:key>/rolls/", views.rolls, name="rolls"),
]
