from django.urls import include, path

from campaign.offtable import views

one_campaign = [
    path("reinforcements/", views.reinforcements, name="reinforcements"),
    path("reinforcements/<uuid:uuid>/cancel/", views.cancel, name="cancel"),
    path("events/", views.events, name="events"),
]

urlpatterns = [path("campaigns/<slug:slug>/", include(one_campaign))]
