from django.urls import include, path

from campaign.setup import api

one_campaign = [
    path("factions/<slug:key>/", api.FactionView.as_view(), name="faction"),
    path("atlas/", api.AtlasView.as_view(), name="atlas"),
    path("atlas/picture/", api.PictureView.as_view(), name="picture"),
    path("schedule/", api.ScheduleView.as_view(), name="schedule"),
]

urlpatterns = [
    path("map-wars/", api.MapWarsView.as_view(), name="create"),
    path("campaigns/<slug:slug>/", include(one_campaign)),
]
