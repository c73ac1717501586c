from django.urls import path

from battles.tableside import views

urlpatterns = [
    path("battles/<uuid:uuid>/table/", views.TablePage.as_view(), name="play"),
]
