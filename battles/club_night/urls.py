from django.urls import path

from battles.club_night import views

urlpatterns = [
    path("battles/<uuid:uuid>/club-night/", views.propose, name="propose"),
    path("battles/<uuid:uuid>/club-night/<uuid:plan>/agree/", views.agree, name="agree"),
]
