from django.urls import include, path

from campaign.desk.views import turn

desk = [
    path("remedy/", turn.remedy, name="remedy"),
    path("turns/<uuid:turn>/preview/", turn.preview, name="preview"),
    path("rollback/", turn.rollback, name="rollback"),
]

urlpatterns = [path("campaigns/<slug:slug>/umpire/", include(desk))]
