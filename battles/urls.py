from django.urls import path

from battles import views

urlpatterns = [
    path("battles/<uuid:uuid>/", views.detail, name="detail"),
    path("battles/<uuid:uuid>/turns/<int:number>/", views.turn, name="turn"),
    path("battles/<uuid:uuid>/progress/", views.progress, name="progress"),
    path("battles/<uuid:uuid>/fight/", views.fight, name="fight"),
    path("battles/<uuid:uuid>/retry/", views.retry, name="retry"),
    path("battles/<uuid:uuid>/log/", views.log_file, name="log"),
]
