from django.urls import path

from battles.doctrine import api

urlpatterns = [
    path("battles/<uuid:uuid>/doctrine/<str:side>/", api.SideDoctrine.as_view(), name="battle")
]
