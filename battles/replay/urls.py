from django.urls import path

from battles.replay import views

urlpatterns = [
    path("battles/<uuid:uuid>/replay/", views.watch, name="watch"),
    path("battles/<uuid:uuid>/replay/share/", views.share, name="share"),
    path("battles/<uuid:uuid>/replay/unshare/<uuid:link>/", views.unshare, name="unshare"),
    path("replays/<slug:token>/", views.shared, name="shared"),
]
