from django.urls import include, path

from campaign.setup import views

steps = [
    path("factions/", views.factions, name="factions"),
    path("factions/<slug:key>/remove/", views.remove_faction, name="remove_faction"),
    path("map/", views.map_editor, name="map"),
    path("victory/", views.victory, name="victory"),
    path("schedule/", views.schedule, name="schedule"),
    path("invitations/", views.invite, name="invite"),
    path("approve/", views.approve, name="approve"),
]

urlpatterns = [
    path("campaigns/new/map/", views.create, name="create"),
    path("campaigns/<slug:slug>/set-up/", include(steps)),
]
