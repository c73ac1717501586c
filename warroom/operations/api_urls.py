from django.urls import path

from warroom.operations import api

urlpatterns = [
    path("operations/", api.StatusView.as_view(), name="status"),
    path("operations/failed-jobs/", api.FailedJobsView.as_view(), name="failed"),
    path("operations/failed-jobs/retry/", api.RetryAllView.as_view(), name="retry_all"),
    path("operations/failed-jobs/<uuid:uuid>/retry/", api.RetryView.as_view(), name="retry"),
]
