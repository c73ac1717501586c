from django.urls import path

from battles.online import views

urlpatterns = [
    path("battles/<uuid:uuid>/play/", views.BoardPage.as_view(), name="play"),
    path("battles/<uuid:uuid>/play/plan/", views.plan, name="plan"),
]
