from django.urls import path

from battles.replay import api

urlpatterns = [
    path("battles/<uuid:uuid>/replay/", api.ReplayView.as_view(), name="watch"),
    path("battles/<uuid:uuid>/replay/links/", api.Links.as_view(), name="links"),
    path("battles/<uuid:uuid>/replay/links/<uuid:link>/", api.Link.as_view(), name="link"),
    path("replays/<slug:token>/", api.SharedReplay.as_view(), name="shared"),
]
