from django.urls import path

from campaign.one_offs import api

urlpatterns = [
    path("one-offs/", api.OneOffs.as_view(), name="list"),
    path("one-offs/choices/<slug:key>/", api.Choices.as_view(), name="choices"),
    path("one-offs/<uuid:uuid>/", api.OneOffView.as_view(), name="detail"),
    path("one-offs/<uuid:uuid>/force/", api.BroughtForce.as_view(), name="force"),
    path("one-offs/<uuid:uuid>/links/", api.Links.as_view(), name="links"),
]
