from django.urls import path

from battles.paper import api

urlpatterns = [
    path("battles/<uuid:uuid>/pack/<str:side>/", api.BattlePack.as_view(), name="pack"),
    path("battles/<uuid:uuid>/report/", api.TypedReport.as_view(), name="report"),
    path("battles/<uuid:uuid>/report/start/", api.Start.as_view(), name="start"),
    path("battles/<uuid:uuid>/report/seen/", api.Seen.as_view(), name="seen"),
    path("battles/<uuid:uuid>/report/call/", api.CallUp.as_view(), name="call"),
    path("battles/<uuid:uuid>/report/draft/", api.SavedDraft.as_view(), name="draft"),
    path("battles/<uuid:uuid>/report/preview/", api.Preview.as_view(), name="preview"),
    path("battles/<uuid:uuid>/report/confirm/", api.Confirm.as_view(), name="confirm"),
    path("battles/<uuid:uuid>/report/dispute/", api.Dispute.as_view(), name="dispute"),
    path("battles/<uuid:uuid>/report/settle/", api.Settle.as_view(), name="settle"),
]
