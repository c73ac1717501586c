from django.urls import path

from battles.paper import views

urlpatterns = [
    path("battles/<uuid:uuid>/pack/", views.pack, name="pack"),
    path("battles/<uuid:uuid>/report/", views.report, name="report"),
    path("battles/<uuid:uuid>/report/start/", views.start, name="start"),
    path("battles/<uuid:uuid>/report/seen/", views.seen, name="seen"),
    path("battles/<uuid:uuid>/report/write/", views.write, name="write"),
    path("battles/<uuid:uuid>/report/draft/", views.draft, name="draft"),
]
