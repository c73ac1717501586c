from django.urls import path

from battles.tableside import views

urlpatterns = [
    path("battles/<uuid:uuid>/table/", views.TablePage.as_view(), name="play"),
    path("battles/<uuid:uuid>/table/dice/", views.dice, name="dice"),
    path("battles/<uuid:uuid>/table/sharing/", views.sharing, name="sharing"),
    path("battles/<uuid:uuid>/table/consent/", views.consent, name="consent"),
    path("battles/<uuid:uuid>/table/requests/<uuid:proposal>/", views.answer, name="answer"),
    path("battles/<uuid:uuid>/table/guest/", views.guest_deed, name="guest_deed"),
]
