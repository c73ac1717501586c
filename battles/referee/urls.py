from django.urls import path

from battles.referee import views

urlpatterns = [path("battles/<uuid:uuid>/way/", views.way, name="way")]
