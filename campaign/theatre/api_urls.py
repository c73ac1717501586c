from django.urls import URLPattern, URLResolver, include, path

from campaign.theatre import api

one_group = [
    path("", api.GroupView.as_view(), name="group"),
    path("order/", api.OrderView.as_view(), name="order"),
    path("order/cost/", api.CostView.as_view(), name="cost"),
    path("standing-order/", api.StandingOrderView.as_view(), name="standing_order"),
    path("split/", api.SplitView.as_view(), name="split"),
    path("merge/", api.MergeView.as_view(), name="merge"),
    path("units/", api.TransferView.as_view(), name="transfer"),
]

one_war: list[URLPattern | URLResolver] = [
    path("war-map/", api.MapView.as_view(), name="map"),
    path("ready/", api.ReadyView.as_view(), name="ready"),
    path("groups/<str:key>/", include(one_group)),
    path("battles/<uuid:uuid>/leave/", api.LeaveView.as_view(), name="leave_battle"),
]

urlpatterns = [path("campaigns/<slug:slug>/", include(one_war))]
