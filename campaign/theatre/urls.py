from django.urls import include, path

from campaign.theatre.views import commands, maps

# The map itself is the campaign's own page, `war:campaign`.
one_war = [
    path("turns/", maps.turns, name="turns"),
    path("pulse/", maps.pulse, name="pulse"),
    path("ready/", commands.ready, name="ready"),
    path("groups/<str:key>/", commands.group, name="group"),
    path("groups/<str:key>/order/", commands.order, name="order"),
    path("groups/<str:key>/order/cancel/", commands.cancel, name="cancel"),
    path("battles/<uuid:uuid>/leave/", commands.leave, name="leave_battle"),
]

urlpatterns = [path("campaigns/<slug:slug>/", include(one_war))]
