from django.urls import path

from warroom.operations import views

urlpatterns = [
    path("operations/", views.status, name="status"),
    path("operations/failed-jobs/retry/", views.retry_all, name="retry_all"),
    path("operations/failed-jobs/<uuid:uuid>/retry/", views.retry, name="retry"),
]
