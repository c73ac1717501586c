from django.urls import path

from campaign.one_offs import views

urlpatterns = [
    path("battles/", views.battle_list, name="list"),
    path("battles/new/", views.choose, name="choose"),
    path("battles/new/<slug:key>/", views.create, name="create"),
    path("battles/muster/<uuid:uuid>/", views.muster, name="muster"),
    path("battles/muster/<uuid:uuid>/links/", views.links, name="links"),
    path("battles/muster/<uuid:uuid>/call-off/", views.call_off, name="call_off"),
]
